//go:build !amd64 && !arm64 && !js

package kernel

func vectorSets() []*Set { return nil }
