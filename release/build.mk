# Archives, the install, and the third-party licences of everything that is handed out.

PREFIX ?= /usr/local
HOST := $(shell go env GOHOSTOS)-$(shell go env GOHOSTARCH)
PLATFORMS ?= linux-amd64 linux-arm64 darwin-amd64 darwin-arm64 windows-amd64
DIST ?= dist
RELEASE := shiwake-$(VERSION)
STAGE := build/release
ARCHIVES := $(foreach platform,$(PLATFORMS),$(RELEASE)-$(platform)$(if $(filter windows-%,$(platform)),.zip,.tar.gz))
RELEASE_FILES := $(ARCHIVES) $(RELEASE).html $(RELEASE).tgz

GO_LICENSES := $(CACHE)/go-licenses-2.0.1/go-licenses
LICENCES_OF := release/licences.sh '$(GO_LICENSES)'
ENGINE_PROGRAMS := ./wasm/engine
SITE_PROGRAMS := $(ENGINE_PROGRAMS) ./frontend ./frontend/batch/worker ./frontend/adapter
WORKER_PROGRAMS := ./wasm/worker

.PHONY: dist install go-licenses test-release

go-licenses:
	@test -x '$(GO_LICENSES)' || GOBIN="$$(dirname '$(GO_LICENSES)')" go install github.com/google/go-licenses/v2@v2.0.1

# These follow the programs, whose files keep their dates unless they changed.
dist/js/LICENSE: LICENSED := $(ENGINE_PROGRAMS)
dist/js/LICENSE: dist/js/engine.wasm dist/js/engine-mecab.wasm
$(PAGE)/shiwake-licences.txt: LICENSED := $(SITE_PROGRAMS)
$(PAGE)/shiwake-licences.txt: dist/js/engine.wasm dist/js/engine-mecab.wasm $(PAGE_PROGRAMS)
$(WORKER)/shiwake-licences.txt: LICENSED := $(WORKER_PROGRAMS)
$(WORKER)/shiwake-licences.txt: build/worker.wasm
dist/js/LICENSE $(PAGE)/shiwake-licences.txt $(WORKER)/shiwake-licences.txt: LICENSE release/licences.sh | go-licenses
	{ cat LICENSE && $(LICENCES_OF) 'js/wasm $(LICENSED)'; } >$@
worker: $(WORKER)/shiwake-licences.txt

# An archive's folder, inside one of its own. Only this machine's platform gets the helper, which needs cgo.
$(STAGE)/%: FOLDER = $@/$(RELEASE)-$*
$(STAGE)/%: OS_ARCH = $(subst -, ,$*)
$(STAGE)/%: build | go-licenses
	rm -rf $@ && mkdir -p $(FOLDER)
	$(if $(filter $(HOST),$*),cp bin/trainer bin/trainer-torch $(FOLDER),GOOS=$(word 1,$(OS_ARCH)) GOARCH=$(word 2,$(OS_ARCH)) $(BUILD_TRAINER) -o $(FOLDER)/ ./trainer)
	cp -R --parents README.md CHANGELOG.md LICENSE docs/*.md docs/*.png weights/README.md $(FOLDER)
	{ cat release/notices.txt && $(LICENCES_OF) '$(subst -,/,$*) ./trainer $(if $(filter $(HOST),$*),./trainer/helper)' \
	  'js/wasm $(SITE_PROGRAMS) $(WORKER_PROGRAMS)'; } >$(FOLDER)/THIRD-PARTY-LICENCES.txt
.PRECIOUS: $(STAGE)/%

$(DIST)/$(RELEASE)-%.tar.gz: $(STAGE)/%
	mkdir -p $(@D)
	tar -czf $@ -C $< --sort=name --owner=0 --group=0 --numeric-owner --mode=u+w,go=rX $(RELEASE)-$*

$(DIST)/$(RELEASE)-%.zip: $(STAGE)/%
	mkdir -p $(@D)
	go run ./release/zip $< >$@

$(DIST)/$(RELEASE).html: bin/trainer
	mkdir -p $(@D)
	bin/trainer export site build/release-site
	cp build/release-site/shiwake.html $@

$(DIST)/$(RELEASE).tgz: $(JS_PACKAGE)
	mkdir -p $(@D)
	npm pack ./dist/js --pack-destination $(@D) --loglevel=error

dist: $(addprefix $(DIST)/,$(RELEASE_FILES))
	cd $(DIST) && sha256sum $(RELEASE_FILES) >SHA256SUMS

install: export PREFIX := $(PREFIX)
install: $(STAGE)/$(HOST)
	release/install.sh $</$(RELEASE)-$(HOST)

# Windows stands for the platforms that are only built: it differs most, and has the other kind of archive.
test-release: build $(JS_PACKAGE) $(CORPUS) $(PYTHON_LINTERS)/bin/mypy
	rm -rf build/release-test
	$(MAKE) dist install DIST=build/release-test/dist PLATFORMS='$(HOST) windows-amd64' DESTDIR='build/release-test/staged here' PREFIX=/opt/shiwake
	PYTHON='$(PYTHON_LINTERS)/bin/python' node --test --test-reporter=spec release/test/*.test.js

TESTS += test-release
