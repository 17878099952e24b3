package ui

import (
	"shiwake/frontend/app"
	"shiwake/frontend/batch/wire"
)

// phrase is a format string in each of the page's languages.
type phrase struct{ english, japanese string }

// The frame of the page.
var (
	tabsName      = phrase{"Views", "画面"}
	tabNames      = []phrase{{"Report", "報告書"}, {"Files", "ファイル"}, {"Confirmed", "確定済み"}}
	openModel     = phrase{"Open model…", "モデルを開く…"}
	otherLanguage = phrase{"日本語", "English"}
	loadingModel  = phrase{"Loading the model…", "モデルを読み込んでいます…"}
	tryAgain      = phrase{"Try again", "再試行"}
	dismiss       = phrase{"Close", "閉じる"}
	dropHere      = phrase{"Drop a file of reports, or a model", "報告書のファイルかモデルをドロップ"}
	staysHere     = phrase{"Your text never leaves this device.", "文章がこの端末の外に送られることはありません。"}
	worksOffline  = phrase{"Works offline", "オフラインでも使えます"}
	siteModel     = phrase{"This site’s model", "このサイトのモデル"}
	labelCount    = phrase{"%s label|%s labels", "ラベル %s 種"}
	pagesName     = phrase{"Pages", "ページ送り"}
	previousPage  = phrase{"Previous", "前へ"}
	nextPage      = phrase{"Next", "次へ"}
	pageRange     = phrase{"%s–%s of %s", "%s–%s / %s"}
)

var failures = map[app.Cause]phrase{
	app.DownloadFailed: {"The download failed. Check the connection and try again. Your text is kept.", "ダウンロードできませんでした。接続を確認して再試行してください。入力した文章は残っています。"},
	app.ModelDamaged:   {"The model file is damaged, or is not a Shiwake model. Get a fresh copy and try again.", "モデルファイルが壊れているか、Shiwake のモデルではありません。ファイルを入手し直して再試行してください。"},
	app.ModelTooNew:    {"The model needs a newer page. Export the site again with the trainer that made the model.", "このモデルには新しい版のページが必要です。モデルを作成した trainer でサイトを書き出し直してください。"},
	app.NeedsMeCab:     {"This model needs MeCab, which this page lacks. Give it a page of its own with “trainer export site --model”.", "このモデルには MeCab が必要ですが、このページには含まれていません。「trainer export site --model」で専用のページを書き出してください。"},
	app.Unsupported:    {"This browser cannot run the model. Use a current Chrome, Edge, Firefox or Safari.", "このブラウザーではモデルを実行できません。最新の Chrome、Edge、Firefox、Safari をお使いください。"},
	app.Unreadable:     {"The file could not be opened. It may have been changed or moved; choose it again.", "ファイルを開けませんでした。変更または移動された可能性があります。選び直してください。"},
	app.Stopped:        {"The engine stopped, perhaps for lack of memory. Your text is kept.", "処理が停止しました。メモリ不足の可能性があります。入力した文章は残っています。"},
	app.Refused:        {"This could not be processed.", "この内容は処理できませんでした。"},
	app.TooLarge:       {"The file is too large for a browser. Use “trainer classify” instead.", "ブラウザーで扱うにはファイルが大きすぎます。「trainer classify」をお使いください。"},
	app.SeveralFiles:   {"Drop one file at a time.", "ファイルは 1 つずつドロップしてください。"},
	app.NotCopied:      {"The browser did not allow copying. Select the text and copy it yourself.", "ブラウザーがコピーを許可しませんでした。文章を選択してコピーしてください。"},
	app.NotStored:      {"The report was not saved: the browser’s storage is full or turned off. Download the confirmed reports, then erase them to make room.", "報告書を保存できませんでした。ブラウザーの保存領域がいっぱいか、無効になっています。確定済みの報告書をダウンロードしてから消去してください。"},
}

// The report.
var (
	reportText     = phrase{"Report text", "報告書の本文"}
	pasteHere      = phrase{"Paste or type a report here.", "ここに報告書を貼り付けるか、入力してください。"}
	samplesName    = phrase{"Samples", "例文"}
	clearText      = phrase{"Clear", "クリア"}
	resultsName    = phrase{"Results", "結果"}
	bySentence     = phrase{"By sentence", "文ごと"}
	byLabel        = phrase{"By label", "ラベルごと"}
	tagsName       = phrase{"Tags", "タグ"}
	emptyTitle     = phrase{"Labels appear here as you type", "入力すると、ここにラベルが表示されます"}
	emptyHint      = phrase{"Paste a report, or try one of the samples.", "報告書を貼り付けるか、例文をお試しください。"}
	textTooLong    = phrase{"The text is over %s MB, so none of it is labelled. Save it as a file and open that under Files.", "文章が %s MB を超えているため、ラベルを付けていません。ファイルに保存して「ファイル」から開いてください。"}
	notMarked      = phrase{"A text this long is not marked in place. The list has every sentence.", "長い文章には本文への色付けを行いません。すべての文は一覧で確認できます。"}
	labelling      = phrase{"Labelling…", "ラベルを付けています…"}
	sentenceCount  = phrase{"%s sentence|%s sentences", "%s 文"}
	unsureCount    = phrase{"%s unsure", "要確認 %s"}
	correctedCount = phrase{"%s corrected", "修正 %s"}
	lacksLabel     = phrase{"Sentence %s needs a label", "%s 文目にラベルが必要です"}
	needsLabel     = phrase{"Choose at least one label", "ラベルを 1 つ以上選んでください"}
	unsure         = phrase{"Unsure", "要確認"}
	corrected      = phrase{"Corrected", "修正済み"}
	revert         = phrase{"Undo correction", "修正を取り消す"}
	noLabel        = phrase{"No label", "ラベルなし"}
	chosenFrom     = phrase{"Chosen from %s", "%s 以上で選ばれます"}
	labelsOf       = phrase{"Labels of sentence %s", "%s 文目のラベル"}
	keysHint       = phrase{"↑↓ move · 1–9 switch a label (Shift: only that) · U next unsure", "↑↓ 移動 · 1–9 ラベル切替（Shift で置換） · U 次の要確認へ"}
	confirmReport  = phrase{"Confirm report", "報告書を確定"}
	isConfirmed    = phrase{"Confirmed", "確定しました"}
	copyAll        = phrase{"Copy all", "すべてコピー"}
	copyOne        = phrase{"Copy", "コピー"}
	copiedPhrase   = phrase{"Copied", "コピーしました"}
	copyHeading    = phrase{"[%s]", "【%s】"}
	andMore        = phrase{"and %s more, which copying includes", "ほか %s 文（コピーには含まれます）"}
	wordsFor       = phrase{"Words that led to", "根拠になった語"}
	weighing       = phrase{"Weighing the words…", "調べています…"}
	noWords        = phrase{"No single word speaks for this label.", "このラベルを支持する語は見つかりませんでした。"}
	notExplained   = phrase{"This text is too long to weigh word by word.", "文章が長いため、語ごとの根拠は表示できません。"}
	why            = phrase{"Why?", "根拠"}
	searchLabels   = phrase{"Search %s labels", "%s 種のラベルを検索"}
	noMatch        = phrase{"No label matches.", "一致するラベルがありません。"}
	moreLabels     = phrase{"%s more; search to find them", "ほか %s 種。検索で絞り込めます"}
)

// Files.
var (
	filesTitle   = phrase{"Label many reports at once", "たくさんの報告書をまとめて仕分け"}
	filesHint    = phrase{"Drop an Excel, CSV, TSV or text file anywhere on this page.", "Excel、CSV、TSV、テキストのファイルをこのページにドロップしてください。"}
	chooseFile   = phrase{"Choose a file…", "ファイルを選ぶ…"}
	readingFile  = phrase{"Reading the file…", "ファイルを読み込んでいます…"}
	rowsProgress = phrase{"%s of %s rows", "%s / %s 行"}
	rowCount     = phrase{"%s row|%s rows", "%s 行"}
	finished     = phrase{"Done: %s", "完了：%s"}
	cancelled    = phrase{"Cancelled", "中止しました"}
	cancel       = phrase{"Cancel", "中止"}
	resume       = phrase{"Resume", "再開"}
	sheetName    = phrase{"Sheet", "シート"}
	columnName   = phrase{"Text column", "本文の列"}
	docName      = phrase{"Report number column", "報告書番号の列"}
	breaksName   = phrase{"One report is", "1 件の単位"}
	chooseOne    = phrase{"Choose…", "選択…"}
	pleaseChoose = phrase{"This file can be read in more than one way. Please choose below.", "読み取り方を判断できませんでした。下で選んでください。"}
	chartName    = phrase{"Count by label", "ラベル別の件数"}
	everything   = phrase{"All", "すべて"}
	rowName      = phrase{"Row %s", "%s 行目"}
	downloadName = phrase{"Download", "ダウンロード"}
	perSentence  = phrase{"A row per sentence", "1 文 1 行"}
	perReport    = phrase{"A row per report", "1 報告書 1 行"}
	toRetrain    = phrase{"To correct and train on", "修正して学習データに"}
	toRead       = phrase{"A column per label", "ラベルごとの列に整理"}
	withTags     = phrase{"With its tags", "タグを付けて"}
	writingFile  = phrase{"Writing the file…", "ファイルを作成しています…"}
	breakNames   = map[string]phrase{
		wire.AtLines:      {"each line", "1 行ごと"},
		wire.AtBlankLines: {"each block between blank lines", "空行で区切ったまとまり"},
		wire.Nowhere:      {"the whole file", "ファイル全体"},
	}
)

// Confirmed reports.
var (
	confirmedTitle = phrase{"Confirmed reports become training data", "確定した報告書が学習データになります"}
	confirmedHint  = phrase{"Check a report’s labels, then confirm it. It is kept in this browser only; nothing else that you paste is stored.", "ラベルを確かめて報告書を確定してください。確定したものだけがこのブラウザーに保存され、ほかの文章は保存されません。"}
	reportCount    = phrase{"%s report|%s reports", "%s 件"}
	downloadRows   = phrase{"Download for training", "学習用にダウンロード"}
	erase          = phrase{"Erase", "消去"}
	eraseAll       = phrase{"Erase all", "すべて消去"}
	eraseQuestion  = phrase{"Erase %s from this browser? This cannot be undone.", "確定済みの報告書 %sをこのブラウザーから消去します。元に戻せません。よろしいですか？"}
)

// Adapting the model.
var (
	adaptTitle      = phrase{"Teach the model these reports", "確定した報告書をモデルに反映"}
	adaptHint       = phrase{"This runs on your device. A new model is offered only if it does better.", "この端末だけで調整します。精度が上がった場合に限り、新しいモデルを利用できます。"}
	tooFewReports   = phrase{"This needs at least %s confirmed reports.", "確定済みの報告書が %s 件以上必要です。"}
	adaptModel      = phrase{"Adapt the model", "モデルを調整"}
	adapting        = phrase{"Adapting the model…", "モデルを調整しています…"}
	adaptedBetter   = phrase{"The adapted model does better. Download it to keep it.", "調整したモデルのほうが高精度です。残すにはダウンロードしてください。"}
	adaptedInUse    = phrase{"The adapted model is in use until you reload the page. Download it to keep it.", "ページを再読み込みするまで、調整したモデルを使います。残すにはダウンロードしてください。"}
	adaptedNoBetter = phrase{"The adapted model is no better, so the model stays as it is. Confirm more reports and try again.", "精度が上がらなかったため、モデルは変更しません。報告書をさらに確定してからお試しください。"}
	scoreBefore     = phrase{"Before", "調整前"}
	scoreAfter      = phrase{"After", "調整後"}
	macroF1         = phrase{"Macro F1", "マクロ F1"}
	microF1         = phrase{"Micro F1", "マイクロ F1"}
	scoresMeaning   = phrase{"100 is full agreement with your labels. “After” is cross-validated: each report is judged by a model that did not learn from it.", "確定したラベルとすべて一致すると 100 です。「調整後」は交差検証の値で、各報告書を、それを学習していないモデルで採点しています。"}
	alreadyLearned  = phrase{"The model had already learned some of these reports, so both scores are too high.", "このモデルは一部の報告書をすでに学習しているため、どちらの値も実際より高く出ています。"}
	labelsAdded     = phrase{"New labels: %s", "追加されるラベル：%s"}
	labelsDropped   = phrase{"Labels dropped, since these reports do not use them: %s", "報告書で使われていないため外されるラベル：%s"}
	downloadModel   = phrase{"Download the model", "モデルをダウンロード"}
	useModel        = phrase{"Use it now", "今すぐ使う"}
	inUse           = phrase{"In use", "使用中"}
)
