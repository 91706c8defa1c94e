// Command kube-apiserver is upstream's server, built from its Go module. See tools/server.sh.
package main

import (
	"os"
	// A CronJob's time zone is checked against this copy where the machine has none.
	_ "time/tzdata"

	"k8s.io/component-base/cli"
	apiserver "k8s.io/kubernetes/cmd/kube-apiserver/app"
)

func main() {
	status := cli.Run(apiserver.NewAPIServerCommand())
	os.Exit(status)
}
