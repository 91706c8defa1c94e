// Command drivers deploys one release with Flux's or Argo CD's own library, to the server that KUBECONFIG names.
// It takes the tool as its argument and a deploy as JSON on standard input, and exits with 1 if the deploy fails.
package main

import (
	"encoding/json"
	"fmt"
	"io"
	"os"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/clientcmd"
)

type object = unstructured.Unstructured

// must ends the program on a fault of the driver, which is not a failure of the deploy.
func must[T any](value T, err error) T {
	check(err)
	return value
}

func check(err error) {
	if err != nil {
		panic(err)
	}
}

func read[T any]() (deploy T) {
	check(json.Unmarshal(must(io.ReadAll(os.Stdin)), &deploy))
	return deploy
}

// connect takes the controller's name, because the server names the manager after the program when a request has none.
func connect(controller string) *rest.Config {
	os.Args[0] = controller
	config := must(clientcmd.BuildConfigFromFlags("", os.Getenv("KUBECONFIG")))
	config.QPS, config.Burst = 1000, 1000
	config.WarningHandler = rest.NoWarnings{}
	return config
}

func main() {
	var failure error
	switch os.Args[1] {
	case "flux":
		failure = reconcile(connect(fluxManager), read[fluxDeploy]())
	case "argocd":
		failure = synchronize(connect("argocd-application-controller"), read[argoDeploy]())
	default:
		panic("usage: drivers flux|argocd <DEPLOY.json")
	}
	if failure != nil {
		fmt.Fprintln(os.Stderr, failure)
		os.Exit(1)
	}
}
