package main

import (
	"path/filepath"

	"shiwake/trainer/train"
)

// comparison is one table. Each row tries three settings on the dev rows with the first seed.
type comparison struct {
	title   string
	rows    train.Inputs
	test    string
	options string // of `trainer train`, for every row
	// The first variant is the baseline. The others keep its chosen setting and add their own.
	variants []variant
	rare     bool // report macro and micro F1 of all and of rare labels, not each label's figures
}

type variant struct {
	name, options string
	unlabelled    string
	trials        []string
}

var definitions = map[string]func(sources) ([]comparison, error){
	"tmix": tmixOnReports, "corpus": tmixOnCorpus, "smoothing": smoothingOnNews, "mixtext": mixTextOnNews,
}

var (
	rateTrials       = []string{"--learning-rate 3e-4", "--learning-rate 1e-4", "--learning-rate 1e-3"}
	mixingTrials     = []string{"--alpha 0.2", "--alpha 0.75", "--alpha 16"}
	unlabelledTrials = []string{
		"--alpha 16 --unlabeled-weight 1 --hinge-weight 0",
		"--alpha 0.75 --unlabeled-weight 1 --gamma 0.8 --hinge-weight 0.1",
		"--alpha 0.75 --unlabeled-weight 0.2 --gamma 0.9 --hinge-weight 0.3",
	}
	strengthTrials = []string{"--smoothing-strength 0.02", "--smoothing-strength 0.1", "--smoothing-strength 0.4"}

	plain = variant{"Plain", "--method plain", "", rateTrials}
	tmix  = variant{"TMix", "", "", mixingTrials}
)

// topLayerOnly is what two cores can afford.
const topLayerOnly = "--layers 4 --freeze 3 --dropout 0 "

func tmixOnReports(s sources) ([]comparison, error) {
	inDomain, err := s.firstUnlabelled(s.file("reports", "unlabeled"), 2500)
	if err != nil {
		return nil, err
	}
	return tmixPaper(s, s.split("reports"), s.file("reports", "test"), s.file("wikipedia", "ja_2500"), inDomain)
}

// tmixOnCorpus has the same sizes. Its text from another domain is that of the other fields.
func tmixOnCorpus(s sources) ([]comparison, error) {
	corpus := func(field string) string { return filepath.Join("weights", "corpus", field+".jsonl") }
	parts, err := s.divide(corpus("power"), 85, 25, 50)
	if err != nil {
		return nil, err
	}
	return tmixPaper(s, train.Inputs{Data: parts[0], Dev: parts[1]}, parts[2], corpus("transport"), parts[3])
}

func tmixPaper(s sources, rows train.Inputs, test, otherDomain, inDomain string) ([]comparison, error) {
	const options = topLayerOnly + "--recipe tmix-paper --batch-size 8 --unlabeled-batch-size 8 --head-learning-rate 1e-3 "
	wiki := variant{"+Wiki", "", otherDomain, unlabelledTrials}
	all := comparison{title: "All training reports", rows: rows, test: test, options: options + "--epochs 6", variants: []variant{
		plain, tmix,
		{"rnd", "--mix rnd", "", mixingTrials},
		wiki,
		{"rnd +Wiki", "--mix rnd", otherDomain, unlabelledTrials},
		{"sep +Wiki", "--sep", otherDomain, unlabelledTrials},
		{"rnd, sep +Wiki", "--mix rnd --sep", otherDomain, unlabelledTrials},
		{"+in-domain", "", inDomain, unlabelledTrials},
	}}
	parts, err := s.divide(rows.Data, 20)
	if err != nil {
		return nil, err
	}
	rows.Data = parts[0]
	few := comparison{title: "20 training reports", rows: rows, test: test, options: options + "--epochs 10", variants: []variant{plain, tmix, wiki}}
	return []comparison{all, few}, nil
}

func smoothingOnNews(s sources) ([]comparison, error) {
	return []comparison{{
		title: "News tags", rows: s.split("news_tags"), test: s.file("news_tags", "test"), rare: true,
		options: topLayerOnly + "--recipe smoothing-paper --batch-size 32 --head-units 384 --output-bias prior --head-learning-rate 3e-3 --epochs 16",
		variants: []variant{
			{"None", "--smoothing none", "", rateTrials},
			{"Uniform", "--smoothing uniform", "", strengthTrials},
			{"PPMI", "--smoothing ppmi", "", strengthTrials},
			{"Learned", "--smoothing learned", "", strengthTrials},
		},
	}}, nil
}

func mixTextOnNews(s sources) ([]comparison, error) {
	labelled, err := s.firstOfEachLabel(s.file("ag_news", "train"), 10)
	if err != nil {
		return nil, err
	}
	dev, err := s.firstOfEachLabel(s.file("ag_news", "dev"), 50)
	if err != nil {
		return nil, err
	}
	test, err := s.firstOfEachLabel(s.file("ag_news", "test"), 500)
	if err != nil {
		return nil, err
	}
	unlabelled, err := s.firstUnlabelled(s.file("ag_news", "train"), 1500)
	return []comparison{{
		title: "AG News, 10 rows a class", rows: train.Inputs{Data: labelled, Dev: dev}, test: test,
		options:  "--freeze 5 --dropout 0 --recipe tmix-paper --threshold 0 --batch-size 4 --head-learning-rate 1e-3 --epochs 20",
		variants: []variant{plain, tmix, {"TMix + unlabelled", "", unlabelled, unlabelledTrials}},
	}}, err
}
