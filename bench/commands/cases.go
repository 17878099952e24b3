//go:build linux

package main

// groups are the command lines, by their input. bench/commands/prepare describes the files.
var groups = []struct {
	input string
	lines []string
}{
	{"None", []string{
		"--help",
		"export site site",
		"export worker worker",
	}},
	{"One sentence", []string{
		"classify sentence.txt",
		"classify sentence.txt --model tags",
	}},
	{"1,000 sentences in reports", []string{
		"inspect reports.csv",
		"inspect reports.xlsx",
		"classify reports.xlsx --out out.xlsx",
		"eval reports.xlsx",
		"eval reports.xlsx --report out.html",
		"review reports.xlsx --out out.xlsx",
		"review reports.xlsx --unlabeled",
		"adapt reports.xlsx --out out",
	}},
	{"1,000 English sentences", []string{
		"classify english.txt --model english",
	}},
	{"500 articles, 1,052 labels", []string{
		"classify 500.csv --model tags",
	}},
	{"10 documents of 10,000 characters", []string{
		"classify documents --model tags",
	}},
	{"One document of 10 MB", []string{
		"classify 10MB.txt --model narrow",
	}},
	{"48,000 articles, 1,052 labels", []string{
		"inspect 48000.csv",
		"inspect 48000.jsonl",
		"inspect 48000.xlsx",
		"classify 48000.csv --model narrow",
		"classify 48000.csv --model narrow --out out.jsonl",
		"classify 48000.csv --model narrow --out out.csv",
		"classify 48000.xlsx --model narrow --out out.xlsx",
		"eval 48000.csv --model narrow",
		"review 48000.csv --model bare --unlabeled",
	}},
	{"5,000 articles, 1,052 labels", []string{
		"eval 5000.csv --model bare --report out.html",
		"review 5000.csv --model bare --out out.xlsx",
		"adapt 5000.csv --model bare --out out",
	}},
	{"100,000 sentences, ticks, merged cells", []string{
		"inspect ticks.xlsx",
	}},
	{"480,000 articles, 1,052 labels", []string{
		"inspect 480000.csv",
		"inspect 480000.xlsx",
		"classify 480000.csv --model narrow --out out.csv",
	}},
}
