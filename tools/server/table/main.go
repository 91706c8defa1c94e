// Command table puts one release into core/src/release/builtin.table. tools/release.sh runs it twice:
//
//	table defaults FILE     beside a default server, notes its gates and APIs in FILE
//	table merge FILE TABLE  beside a server with everything on, rewrites that release's lines of TABLE
//
// core/src/release/listing.rs and core/src/schema/table.rs describe the format.
package main

import (
	"encoding/json"
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"
)

type defaults struct{ Gates, APIs []string }

func main() {
	if os.Args[1] == "defaults" {
		usual := defaults{Gates: gateLines()}
		for _, r := range discover() {
			usual.APIs = append(usual.APIs, r.id())
		}
		check(os.WriteFile(os.Args[2], must(json.Marshal(usual)), 0o644))
		return
	}
	var usual defaults
	check(json.Unmarshal(must(os.ReadFile(os.Args[2])), &usual))
	var version struct{ Minor string }
	getJSON("/version", &version)
	minor := must(strconv.Atoi(version.Minor))

	all, types := unmerge(string(must(os.ReadFile(os.Args[3])))), readTypes()
	head := slices.Concat(usual.Gates, apiLines(types, usual.APIs))
	for _, line := range slices.Concat(inherited(all[minor-1], minor), removedLines(minor)) {
		if !slices.ContainsFunc(head, func(known string) bool { return subject(known) == subject(line) }) {
			head = append(head, line)
		}
	}
	all[minor] = append(head, types.lines()...)
	check(os.WriteFile(os.Args[3], []byte(all.merge()), 0o644))
}

// subject is the gate or API that a line is about.
func subject(line string) string {
	words := strings.Fields(line)
	if words[0] == "gate" {
		return words[1]
	}
	return words[1] + " " + words[2]
}

// inherited is what a release takes from the one before, unless it says otherwise: a gate that is gone stays as it
// was, and an API that is gone has been removed.
func inherited(before []string, minor int) (lines []string) {
	for _, line := range before {
		switch word, _, _ := strings.Cut(line, " "); word {
		case "gate", "removed":
			lines = append(lines, line)
		case "kind":
			lines = append(lines, fmt.Sprintf("removed %s %d", subject(line), minor))
		}
	}
	return lines
}
