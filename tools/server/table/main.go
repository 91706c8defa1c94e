// Command table puts one release into core/src/release/builtin.table and core/src/http/go/wire.table. tools/release.sh
// runs it three times:
//
//	table defaults FILE     beside a default server, notes its gates and APIs in FILE
//	table merge FILE TABLE  beside a server with everything on, rewrites that release's lines of TABLE
//	table wire TABLE        the same, for the table that only the HTTP layer reads
//
// core/src/release/listing.rs, core/src/schema/table.rs and core/src/http/go/wire.rs describe the formats.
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
	var version struct{ Minor, GitVersion string }
	getJSON("/version", &version)
	minor := must(strconv.Atoi(version.Minor))
	if os.Args[1] == "wire" {
		all := unmerge(string(must(os.ReadFile(os.Args[2]))))
		all[minor] = append(wireLines(readTypes()), "version "+version.GitVersion)
		check(os.WriteFile(os.Args[2], []byte(all.merge()), 0o644))
		return
	}
	var usual defaults
	check(json.Unmarshal(must(os.ReadFile(os.Args[2])), &usual))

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
