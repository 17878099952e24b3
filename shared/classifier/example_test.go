package classifier_test

import (
	"embed"
	"errors"
	"fmt"
	"log"

	"shiwake/shared/classifier"
	"shiwake/shared/modelfile"
)

// A tiny model of failure reports.
const exampleModel = "testdata/version1/sentences.safetensors"

func Example() {
	model, err := classifier.Open(exampleModel)
	if err != nil {
		log.Fatal(err)
	}
	result, err := model.ClassifyText("ポンプが停止した。\n軸受を新品に交換した。")
	if err != nil {
		log.Fatal(err)
	}
	for _, s := range result.Sentences {
		fmt.Println(s.Start, s.End, s.Labels, s.Text)
	}
	// Output:
	// 0 9 [状況] ポンプが停止した。
	// 10 21 [措置] 軸受を新品に交換した。
}

func ExampleOpen_wrongFile() {
	_, err := classifier.Open("example_test.go")
	fmt.Println(errors.Is(err, modelfile.ErrNotModel))
	// Output: true
}

//go:embed testdata/version1/sentences.safetensors
var files embed.FS

func ExampleOpenFS() {
	model, err := classifier.OpenFS(files, exampleModel)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(model.Info().Unit, model.Info().Labels)
	// Output: sentence [その他 状況 措置 原因]
}

func ExampleClassifier_Classify() {
	model, err := classifier.Open(exampleModel)
	if err != nil {
		log.Fatal(err)
	}
	results, err := model.Classify([]string{"警報が発生した。", "手順書を改訂した。", ""}, classifier.Options{NoSplit: true})
	if err != nil {
		log.Fatal(err)
	}
	for _, result := range results {
		fmt.Println(result.Labels)
	}
	// Output:
	// [状況]
	// [措置]
	// []
}

func ExampleClassifier_Explain() {
	model, err := classifier.Open(exampleModel)
	if err != nil {
		log.Fatal(err)
	}
	explanation, err := model.Explain("軸受を新品に交換した。", "措置")
	if err != nil {
		log.Fatal(err)
	}
	for _, word := range explanation.Words {
		fmt.Printf("%s %+.0f\n", word.Text, word.Weight)
	}
	// Output:
	// 軸受を +1
	// 新品に +3
	// 交換した +3
}
