// Command locate prints the folder of a libtorch to compile with, fetching one if need be.
//
//	usage: locate CACHE
package main

import (
	"context"
	"fmt"
	"log"
	"os"

	"shiwake/trainer/libtorch"
)

func main() {
	log.SetFlags(0)
	if len(os.Args) != 2 {
		log.Fatal("usage: locate CACHE")
	}
	build, err := libtorch.ForCompiling(context.Background(), os.Args[1], os.Stderr)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(build.Folder)
}
