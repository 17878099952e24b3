//go:build cgo

package main

import (
	"bufio"
	"bytes"
	"encoding/json"
	"fmt"
	"log"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"shiwake/shared/classifier"
	"shiwake/shared/metrics"
	"shiwake/shared/modelfile"
	"shiwake/trainer/traintest"
)

// These tests run the two programs as a user does.
var installed string

func TestMain(m *testing.M) {
	dir, err := os.MkdirTemp("", "shiwake-test")
	if err != nil {
		log.Fatal(err)
	}
	defer os.RemoveAll(dir)
	installed = filepath.Join(dir, "trainer")
	for program, source := range map[string]string{installed: ".", installed + "-torch": "./helper"} {
		if output, err := exec.Command("go", "build", "-o", program, source).CombinedOutput(); err != nil {
			log.Panicf("%v\n%s", err, output)
		}
	}
	m.Run()
}

func command(args ...string) *exec.Cmd {
	c := exec.Command(installed, args...)
	c.Dir, c.Env = os.TempDir(), []string{"OMP_NUM_THREADS=1", "LIBTORCH=" + os.Getenv("LIBTORCH")}
	return c
}

func succeed(t *testing.T, args ...string) (out, log string) {
	t.Helper()
	var stderr bytes.Buffer
	c := command(args...)
	c.Stderr = &stderr
	stdout, err := c.Output()
	require.NoError(t, err, stderr.String())
	return string(stdout), stderr.String()
}

// clues writes CSV rows whose label is decided by their last words, after some sentences of filler.
func clues(t *testing.T, rows, fillers int, seed uint64) string {
	random := rand.New(rand.NewPCG(seed, 0))
	pick := func(words ...string) string { return words[random.IntN(len(words))] }
	table := "text,labels\n"
	for row := range rows {
		for range fillers {
			table += pick("朝", "夜", "昼") + "に" + pick("工場", "倉庫", "配管") + "を" + pick("巡回", "点検") + "した。"
		}
		table += fmt.Sprintf("%d号機の%s", random.IntN(100), pick("弁", "ポンプ", "軸受"))
		table += []string{"が停止した。,状況\n", "を交換した。,措置\n"}[row%2]
	}
	path := filepath.Join(t.TempDir(), "rows.csv")
	require.NoError(t, os.WriteFile(path, []byte(table), 0o644))
	return path
}

func trainTiny(data, encoder, out string, more ...string) []string {
	return append([]string{"train", data, "--out", out, "--encoder", traintest.Testdata("encoders", encoder), "--learning-rate", "5e-3", "--epochs", "8", "--precision", "float32"}, more...)
}

func macroF1(t *testing.T, data, model string) float64 {
	out, _ := succeed(t, "eval", data, "--model", model, "--json")
	var report metrics.Report
	require.NoError(t, json.Unmarshal([]byte(out), &report))
	return report.MacroF1
}

func TestTrainsEachFamilyWithEachMethod(t *testing.T) {
	for _, encoder := range traintest.Encoders {
		for method, precision := range map[string]string{"plain": "float32", "tmix": "bfloat16"} {
			t.Run(encoder+"/"+method, func(t *testing.T) {
				model := filepath.Join(t.TempDir(), "m.safetensors")
				out, log := succeed(t, trainTiny(clues(t, 120, 0, 1), encoder, model, "--method", method, "--precision", precision)...)
				require.Regexp(t, `^precision +recall +F1.*\n.*状況\n.*措置\n`, out)
				require.Contains(t, log, "unit: sentence")
				require.Regexp(t, `Epoch 1/8: loss (1|0\.[1-9])`, log)
				require.Greater(t, macroF1(t, clues(t, 40, 0, 2), model), 0.95)
			})
		}
	}
}

func TestLearnsFromEvidenceInTheLastWindow(t *testing.T) {
	const fillers = 20 // some 160 tokens, where a window holds 64
	model := filepath.Join(t.TempDir(), "m.safetensors")
	succeed(t, trainTiny(clues(t, 120, fillers, 1), "bert", model, "--freeze", "0", "--epochs", "20")...)
	require.Greater(t, macroF1(t, clues(t, 40, fillers, 2), model), 0.95)

	trained, err := classifier.Open(model)
	require.NoError(t, err)
	require.Equal(t, modelfile.Document, trained.Info().Unit)
}

func TestDistilsAStudentThatFitsTheBudget(t *testing.T) {
	data, dev, model := clues(t, 120, 0, 1), clues(t, 110, 0, 3), filepath.Join(t.TempDir(), "m.safetensors")
	train := func(more ...string) (bytes int64, layers int) {
		succeed(t, trainTiny(data, "bert", model, more...)...)
		require.Greater(t, macroF1(t, clues(t, 40, 0, 2), model), 0.95)
		info, err := os.Stat(model)
		require.NoError(t, err)
		trained, err := classifier.Open(model)
		require.NoError(t, err)
		return info.Size(), len(trained.Info().Encoder.Attention)
	}
	whole, layers := train("--max-size", "1GB")
	require.Equal(t, 3, layers)

	budget := whole * 6 / 10
	size, layers := train("--max-size", fmt.Sprint(budget), "--precision", "bfloat16")
	require.LessOrEqual(t, size, budget)
	require.Less(t, layers, 3)

	size, layers = train("--dev", dev)
	require.Less(t, size, whole)
	require.Less(t, layers, 3, "by default, so easy a task needs no teacher")
}

func TestReadyMadeModelNeedsNoOptionAndNoDownload(t *testing.T) {
	data, model := clues(t, 24, 0, 1), filepath.Join(t.TempDir(), "m.safetensors")
	out, _ := succeed(t, "classify", data, "--format", "jsonl")
	require.Contains(t, out, `"labels":["措置"]`)

	_, log := succeed(t, "train", data, "--out", model, "--epochs", "2")
	require.Contains(t, log, "Encoder: the ready-made model")
	require.Greater(t, macroF1(t, clues(t, 40, 0, 2), model), 0.95)
}

func TestFewRowsTrainAndSayHowLittleTheFiguresMean(t *testing.T) {
	data := clues(t, 19, 0, 1)
	rows, err := os.ReadFile(data)
	require.NoError(t, err)
	require.NoError(t, os.WriteFile(data, append(rows, "摩耗が原因だった。,原因\n"...), 0o644))
	_, log := succeed(t, trainTiny(data, "bert", filepath.Join(t.TempDir(), "m.safetensors"))...)
	require.Contains(t, log, "with only 3 dev rows")
	require.Contains(t, log, "原因 (1)")
}

func TestRareLabelsLearnFromTheRowsSetAside(t *testing.T) {
	// A word counts once two training rows have it. Half of each label's rows share theirs with one other.
	random, table := rand.New(rand.NewPCG(1, 0)), "text,labels\n"
	word := func() string {
		letters := make([]byte, 8)
		for i := range letters {
			letters[i] = byte('a' + random.IntN(26))
		}
		return string(letters)
	}
	for label := range 40 {
		for _, rows := range []int{6, 2, 2, 2} {
			clue := word()
			for range rows {
				table += fmt.Sprintf("%s %s,tag%d\n", clue, word(), label)
			}
		}
	}
	data, model := filepath.Join(t.TempDir(), "rows.csv"), filepath.Join(t.TempDir(), "m.safetensors")
	require.NoError(t, os.WriteFile(data, []byte(table), 0o644))
	out, _ := succeed(t, trainTiny(data, "bert", model, "--epochs", "1")...)
	require.Regexp(t, `micro F1 [2-7]\d\.`, out, "the printed figures are from rows not yet learned")
	require.Greater(t, macroF1(t, data, model), 0.98)
}

func TestFullDiskKeepsTheOldModel(t *testing.T) {
	data, model := clues(t, 40, 0, 1), filepath.Join(t.TempDir(), "m.safetensors")
	require.NoError(t, os.WriteFile(model, []byte("earlier"), 0o644))
	limited := append([]string{"-c", `ulimit -f 20 && exec "$@"`, "sh", installed}, trainTiny(data, "bert", model)...)
	output, err := exec.Command("sh", limited...).CombinedOutput()
	require.Error(t, err)
	require.Contains(t, string(output), "Make room")
	left, err := filepath.Glob(filepath.Join(filepath.Dir(model), "*"))
	require.NoError(t, err)
	require.Equal(t, []string{model}, left)
	kept, err := os.ReadFile(model)
	require.NoError(t, err)
	require.Equal(t, "earlier", string(kept))
}

func TestSeedDecidesTheFile(t *testing.T) {
	data, model := clues(t, 40, 0, 1), filepath.Join(t.TempDir(), "m.safetensors")
	file := func(seed string) []byte {
		succeed(t, trainTiny(data, "bert", model, "--seed", seed, "--device", "cpu")...)
		file, err := os.ReadFile(model)
		require.NoError(t, err)
		return file
	}
	first := file("7")
	require.True(t, bytes.Equal(first, file("7")))
	require.False(t, bytes.Equal(first, file("8")))
	require.False(t, bytes.Contains(first, []byte("testdata")), "the file reveals a path")
}

func TestKilledRunResumesToTheSameFile(t *testing.T) {
	dir := t.TempDir()
	data, unlabelled, model := clues(t, 120, 0, 1), filepath.Join(dir, "more.txt"), filepath.Join(dir, "m.safetensors")
	require.NoError(t, os.WriteFile(unlabelled, []byte("弁が停止した。軸受を交換した。\n配管を点検した。"), 0o644))
	args := trainTiny(data, "bert", model, "--epochs", "15", "--unlabeled", unlabelled, "--smoothing", "learned", "--dropout", "0.1",
		"--hinge-weight", "0.1", "--pooling", "cls", "--precision", "bfloat16", "--device", "cpu")
	finish := func(args ...string) (file []byte, log string) {
		_, log = succeed(t, args...)
		require.NoFileExists(t, model+".checkpoint")
		file, err := os.ReadFile(model)
		require.NoError(t, err)
		return file, log
	}
	kill := func() {
		c := command(args...)
		log, err := c.StderrPipe()
		require.NoError(t, err)
		require.NoError(t, c.Start())
		// The helper shares the pipe, so it ends only when the helper has noticed and left too.
		for lines := bufio.NewScanner(log); lines.Scan(); {
			if strings.Contains(lines.Text(), "Epoch 2/") {
				require.NoError(t, c.Process.Kill())
			}
		}
		require.Error(t, c.Wait())
	}

	unbroken, log := finish(args...)
	require.Contains(t, log, "3 unlabelled rows")
	kill()
	resumed, log := finish(args...)
	require.Contains(t, log, "Resuming after step")
	require.True(t, bytes.Equal(unbroken, resumed))
	kill()
	_, log = finish(append(args, "--alpha", "3")...)
	require.Contains(t, log, "Starting afresh")
}

func TestFailuresNameTheirCauseAndKeepTheOldModel(t *testing.T) {
	data, model := clues(t, 40, 0, 1), filepath.Join(t.TempDir(), "m.safetensors")
	require.NoError(t, os.WriteFile(model, []byte("earlier"), 0o644))
	for cause, args := range map[string][]string{
		"is also an input":       trainTiny(data, "bert", data),
		"cannot be written":      trainTiny(data, "bert", filepath.Join(model, "below")),
		"no such file":           trainTiny(data+".absent", "bert", model),
		"neither a folder":       trainTiny(data, "absent", model),
		"Lower --learning-rate":  trainTiny(data, "bert", model, "--learning-rate", "1e30"),
		"encoder's 3 layers":     trainTiny(data, "bert", model, "--freeze", "4"),
		"row 2: the text has":    trainTiny(data, "bert", model, "--dev", clues(t, 2, 6000, 1)),
		"--batch-size must lie":  trainTiny(data, "bert", model, "--batch-size", "0"),
		"among the dev rows":     trainTiny(data, "bert", model, "--dev", data),
		"the smallest model has": trainTiny(data, "bert", model, "--max-size", "10kB"),
		"needs an NVIDIA GPU":    trainTiny(data, "bert", model, "--device", "cuda"),
	} {
		c := command(args...)
		c.Env = append(c.Env, "CUDA_VISIBLE_DEVICES=")
		output, err := c.CombinedOutput()
		require.Error(t, err, cause)
		lines := strings.Split(strings.TrimSpace(string(output)), "\n")
		require.Contains(t, lines[len(lines)-1], cause)
	}
	kept, err := os.ReadFile(model)
	require.NoError(t, err)
	require.Equal(t, "earlier", string(kept))
}
