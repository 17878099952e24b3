module shiwake

go 1.27
