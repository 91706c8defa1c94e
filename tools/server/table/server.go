package main

// Reads from the server that tools/cluster.sh describes in the environment.

import (
	"crypto/tls"
	"crypto/x509"
	"encoding/json"
	"io"
	"log"
	"net/http"
	"os"
	"sync"
)

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}

func must[T any](value T, err error) T {
	check(err)
	return value
}

var client = sync.OnceValue(func() *http.Client {
	roots := x509.NewCertPool()
	roots.AppendCertsFromPEM(must(os.ReadFile(os.Getenv("KUBE_CA"))))
	return &http.Client{Transport: &http.Transport{TLSClientConfig: &tls.Config{RootCAs: roots}}}
})

func get(path string) ([]byte, http.Header) {
	request := must(http.NewRequest("GET", os.Getenv("KUBE_SERVER")+path, nil))
	request.Header.Set("Authorization", "Bearer "+os.Getenv("KUBE_TOKEN"))
	response := must(client().Do(request))
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		log.Fatalf("%s: %s", path, response.Status)
	}
	return must(io.ReadAll(response.Body)), response.Header
}

func getJSON(path string, into any) {
	body, _ := get(path)
	check(json.Unmarshal(body, into))
}
