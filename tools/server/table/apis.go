package main

// The lines about gates and APIs.

import (
	"fmt"
	"reflect"
	"regexp"
	"slices"
	"strconv"
	"strings"

	extensions "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1beta1"
	meta "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/kubernetes/scheme"
	registration "k8s.io/kube-aggregator/pkg/apis/apiregistration/v1beta1"
)

// The gate without which a resource is not served, whatever --runtime-config says. No endpoint tells: these are from
// upstream's pkg/registry/*/rest/storage_*.go.
var gateOf = map[string]string{
	"clustertrustbundles": "ClusterTrustBundle", "podcertificaterequests": "PodCertificateRequest",
	"storageversionmigrations": "StorageVersionMigrator", "workloads": "GenericWorkload", "podgroups": "GenericWorkload",
	"compositepodgroups": "CompositePodGroup", "evictions": "EvictionRequestAPI", "evictionrequests": "EvictionRequestAPI",
}

type resource struct {
	Name, Kind   string
	Namespaced   bool
	Verbs        []string
	ShortNames   []string
	Categories   []string
	apiVersion   string
	path         string
	subresources []string
}

func (r resource) id() string { return r.apiVersion + " " + r.Kind }

func groupVersionPaths() []string {
	var list meta.APIGroupList
	getJSON("/apis", &list)
	paths := []string{"/api/v1"}
	for _, group := range list.Groups {
		for _, version := range group.Versions {
			paths = append(paths, "/apis/"+version.GroupVersion)
		}
	}
	return paths
}

func discover() (resources []resource) {
	for _, path := range groupVersionPaths() {
		var list struct {
			GroupVersion string
			Resources    []resource
		}
		getJSON(path, &list)
		for _, r := range list.Resources {
			if strings.Contains(r.Name, "/") {
				continue
			}
			r.apiVersion, r.path = list.GroupVersion, path+"/"+r.Name
			for _, name := range []string{"status", "scale"} {
				if slices.ContainsFunc(list.Resources, func(other resource) bool { return other.Name == r.Name+"/"+name }) {
					r.subresources = append(r.subresources, name)
				}
			}
			resources = append(resources, r)
		}
	}
	return resources
}

func gateLines() (lines []string) {
	metrics, _ := get("/metrics")
	enabled := regexp.MustCompile(`(?m)^kubernetes_feature_enabled\{name="(\w+)".* ([01])$`)
	for _, found := range enabled.FindAllStringSubmatch(string(metrics), -1) {
		lines = append(lines, "gate "+found[1]+map[string]string{"0": " off", "1": " on"}[found[2]])
	}
	return lines
}

// apiLines describes each resource of a server with everything on. `usual` are the ids of those of a default server.
func apiLines(t *table, usual []string) (lines []string) {
	for _, r := range discover() {
		if !slices.Contains(r.Verbs, "patch") {
			lines = append(lines, "unstored "+r.id())
			continue
		}
		name := t.definitionOf(r.apiVersion, r.Kind)
		t.visit(name)
		words := []string{"kind", r.id(), r.Name, short(name)}
		if r.Namespaced {
			words = append(words, "namespaced")
		}
		words = append(words, r.subresources...)
		if !slices.Contains(usual, r.id()) {
			words = append(words, "off")
		}
		if gate := gateOf[r.Name]; gate != "" {
			words = append(words, "gate="+gate)
		}
		lines = append(lines, strings.Join(words, " "))
		if _, header := get(r.path + "?limit=1"); header.Get("Warning") != "" {
			text := must(strconv.Unquote(strings.TrimPrefix(header.Get("Warning"), "299 - ")))
			lines = append(lines, "deprecated "+r.id()+" "+text)
		}
	}
	return lines
}

// removedLines gives the APIs whose Go types say that they were removed in this release or before it.
func removedLines(minor int) []string {
	// Its Go type is gone too.
	lines := []string{"removed policy/v1beta1 PodSecurityPolicy 25", "removed extensions/v1beta1 PodSecurityPolicy 16"}
	check(extensions.AddToScheme(scheme.Scheme))
	check(registration.AddToScheme(scheme.Scheme))
	for kind, goType := range scheme.Scheme.AllKnownTypes() {
		object, ok := reflect.New(goType).Interface().(interface {
			meta.Object
			APILifecycleRemoved() (int, int)
		})
		if !ok || kind.Kind == "Scale" {
			continue
		}
		if _, removed := object.APILifecycleRemoved(); removed <= minor {
			lines = append(lines, fmt.Sprintf("removed %s %s %d", kind.GroupVersion(), kind.Kind, removed))
		}
	}
	return lines
}
