#!/usr/bin/env bash
# Runs the kernel and encoder tests on an emulated Tiger Lake, for machines without AVX-512 VNNI.
# QEMU cannot emulate it, so this boots Linux in Bochs. On Debian it needs:
#   apt-get install bochs bochs-term bochsbios vgabios isolinux syslinux-common xorriso cpio busybox-static
# usage: avx512.sh VMLINUZ
set -euo pipefail
linux=$(realpath "${1:?usage: avx512.sh VMLINUZ}")
cd "$(dirname "$0")/../.."
work=build/avx512
rm -rf $work
mkdir -p $work/root $work/iso
CGO_ENABLED=0 GOARCH=amd64 go test -c -o $work/root/ ./shared/kernel ./shared/encoder
cd $work

cp "$(type -P busybox)" root/
cat >root/init <<'END'
#!/busybox sh
export GODEBUG=cpu.avx512bw=off # Go's collector scans with instructions that Bochs 2.7 gets wrong
/kernel.test -test.v -sets avx512-vnni && /encoder.test -test.v && echo ALL PASSED
/busybox sleep 1
/busybox poweroff -f
END
chmod +x root/init
(cd root && find . | cpio --quiet -o -H newc) >iso/initrd
cp "$linux" iso/linux
cp /usr/lib/ISOLINUX/isolinux.bin /usr/lib/syslinux/modules/bios/ldlinux.c32 iso/
# Bochs 2.7 reports sizes for XSAVE's newer forms that make Linux turn AVX off.
echo 'default linux initrd=initrd console=ttyS0,115200 quiet mitigations=off clearcpuid=xsaves,xsavec,pku,fsrm' >iso/isolinux.cfg
xorriso -as mkisofs -quiet -o boot.iso -b isolinux.bin -no-emul-boot -boot-load-size 4 -boot-info-table iso

cat >bochsrc <<'END'
cpu: model=tigerlake, ips=100000000
megs: 512
display_library: term
ata0-master: type=cdrom, path=boot.iso, status=inserted
boot: cdrom
com1: enabled=1, mode=file, dev=serial.log
sound: driver=dummy
log: bochs.log
END
echo continue >debugger
TERM=vt100 script -qc 'timeout --foreground 1800 bochs -q -f bochsrc -rc debugger' screen.log >/dev/null || true
cat serial.log
grep -q 'ALL PASSED' serial.log
