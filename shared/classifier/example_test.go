package classifier_test

import (
	"fmt"
	"log"

	"shiwake/shared/classifier"
	"shiwake/shared/modelfile"
	"shiwake/shared/modelfile/modeltest"
)

func ExampleOpen() {
	model, err := classifier.Open("model.safetensors")
	if err != nil {
		log.Fatal(err)
	}
	results, err := model.Classify([]string{"軸受の摩耗が原因のため交換した。"}, classifier.Options{})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%s\n", results[0].AppendJSON(nil))
}

func ExampleClassifier_Classify() {
	model, err := classifier.Load(modeltest.Bytes(modeltest.Model(modelfile.BERT)))
	if err != nil {
		log.Fatal(err)
	}
	results, err := model.Classify([]string{"ポンプが停止した。\n軸受を交換した。"}, classifier.Options{})
	if err != nil {
		log.Fatal(err)
	}
	for _, s := range results[0].Sentences {
		fmt.Println(s.Start, s.End, s.Text, "has", len(s.Scores), "scores")
	}
	// Output:
	// 0 9 ポンプが停止した。 has 4 scores
	// 10 18 軸受を交換した。 has 4 scores
}
