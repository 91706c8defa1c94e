// Package serve answers timing requests, one JSON line each, for as long as its input is open.
// One process serves a whole benchmark, so that a wasm build is measured with its code already optimised.
package serve

import (
	"encoding/json"
	"io"
	"log"
	"os"
	"slices"
	"time"
)

// Request asks for an apply to be repeated for about Milliseconds.
type Request struct {
	SchemaFile, TypeName, Live, Config, Manager string
	Milliseconds                                int
}

// Apply takes JSON text and returns JSON text.
type Apply func(live, config []byte, manager string) ([]byte, error)

type answer struct {
	Nanoseconds time.Duration   `json:"nanoseconds"`
	Result      json.RawMessage `json:"result"`
}

// Run serves requests. load reads a request's schema, outside the timing and once for each type.
func Run(load func(Request) (Apply, error)) {
	loaded := map[[2]string]Apply{}
	requests, answers := json.NewDecoder(os.Stdin), json.NewEncoder(os.Stdout)
	for {
		var request Request
		err := requests.Decode(&request)
		if err == io.EOF {
			return
		}
		Check(err)
		key := [2]string{request.SchemaFile, request.TypeName}
		if loaded[key] == nil {
			loaded[key], err = load(request)
			Check(err)
		}
		Check(answers.Encode(measure(loaded[key], request)))
	}
}

func measure(apply Apply, request Request) answer {
	live, config := []byte(request.Live), []byte(request.Config)
	deadline := time.Now().Add(time.Duration(request.Milliseconds) * time.Millisecond)
	var times []time.Duration
	for {
		start := time.Now()
		result, err := apply(live, config, request.Manager)
		times = append(times, time.Since(start))
		Check(err)
		if time.Now().After(deadline) {
			slices.Sort(times)
			return answer{times[len(times)/2], result}
		}
	}
}

// Check ends the process on an error.
func Check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}
