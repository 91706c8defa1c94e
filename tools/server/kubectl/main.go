// Command kubectl is upstream's client, built from its Go module. See tools/server.sh.
package main

import (
	"k8s.io/component-base/cli"
	kubectl "k8s.io/kubectl/pkg/cmd"
	"k8s.io/kubectl/pkg/cmd/util"
)

func main() {
	err := cli.RunNoErrOutput(kubectl.NewDefaultKubectlCommand())
	util.CheckErr(err)
}
