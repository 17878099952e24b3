package ui

// sample is a made-up, model-written report.
type sample struct {
	name phrase
	text string
}

var samples = []sample{
	{phrase{"Pump", "ポンプ"}, `第2工場の冷却水ポンプは、設置から12年が経過している。
6月3日14時ごろ、運転中のポンプから異音が発生し、振動高の警報が発報した。軸受部の温度は85℃まで上昇していた。
分解点検を行ったところ、軸受の内輪に剥離が見られた。原因は、給油口の詰まりにより潤滑油が不足し、軸受が摩耗したためと推定される。
軸受を新品に交換し、給油口を清掃した。再発防止のため、月例点検に給油状態の確認を追加する。
なお、製品の品質への影響はなかった。`},
	{phrase{"Server", "サーバー"}, `9月18日の午前9時10分ごろから、受注システムにログインできない障害が発生しました。画面には接続エラーが表示され、約40分間ご利用いただけませんでした。
前夜の更新作業で設定を誤り、ログがディスクを使い切ったことが原因です。不要なログを削除してサーバーを再起動し、9時50分に復旧しました。
今後は、ディスク使用率の監視を追加し、作業手順書を見直します。ご迷惑をおかけしましたことをお詫び申し上げます。`},
	{phrase{"Shift log", "作業日誌"}, `・22:15 3号コンベヤ 過負荷で停止
・モーター絶縁抵抗測定、異常なし
・テールプーリーへの異物噛み込みが原因
・異物除去、ベルト張り調整のうえ運転再開
・保全課へ連絡済み`},
	{phrase{"In English", "英文"}, `The air compressor in the paint shop tripped on high temperature at 10:40, and the line stopped for an hour. The unit was last serviced in March.
The cause was dust that had blocked the fins of the oil cooler. We cleaned the cooler and replaced the intake filter. The fins will be checked every month from now on.`},
}
