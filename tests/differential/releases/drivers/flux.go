package main

// One reconciliation: github.com/fluxcd/pkg/ssa with the options that kustomize-controller 1.9 gives it.

import (
	"context"
	"encoding/json"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/fluxcd/cli-utils/pkg/kstatus/polling"
	identity "github.com/fluxcd/cli-utils/pkg/object"
	"github.com/fluxcd/pkg/ssa"
	"github.com/fluxcd/pkg/ssa/jsondiff"
	"github.com/fluxcd/pkg/ssa/normalize"
	"github.com/fluxcd/pkg/ssa/utils"
	"github.com/go-logr/logr"
	meta "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/log"
)

const (
	fluxManager = "kustomize-controller"
	fluxGroup   = "kustomize.toolkit.fluxcd.io"
)

type inventoryEntry struct {
	ID      string `json:"id"`
	Version string `json:"v"`
}

type kustomizationSpec struct {
	Prune          bool            `json:"prune"`
	Force          bool            `json:"force"`
	CommonMetadata meta.ObjectMeta `json:"commonMetadata"`
	Ignore         []struct {
		Paths  []string           `json:"paths"`
		Target *jsondiff.Selector `json:"target"`
	} `json:"ignore"`
}

type fluxDeploy struct {
	// Built is what kustomize printed.
	Built     string            `json:"built"`
	Metadata  meta.ObjectMeta   `json:"metadata"`
	Spec      kustomizationSpec `json:"spec"`
	Inventory []inventoryEntry  `json:"inventory"`
}

// selector takes pairs of a key in Flux's group and its value.
func selector(pairs ...string) map[string]string {
	selected := map[string]string{}
	for pair := range slices.Chunk(pairs, 2) {
		selected[fluxGroup+"/"+pair[0]] = pair[1]
	}
	return selected
}

func applyOptions(spec kustomizationSpec) ssa.ApplyOptions {
	options := ssa.ApplyOptions{
		Force:                spec.Force,
		ForceSelector:        selector("force", "enabled"),
		ExclusionSelector:    selector("reconcile", "disabled", "ssa", "Ignore"),
		IfNotPresentSelector: selector("ssa", "IfNotPresent"),
		WaitInterval:         100 * time.Millisecond,
		WaitTimeout:          15 * time.Second,
		Cleanup: ssa.ApplyCleanupOptions{
			Exclusions: selector("ssa", "Merge"),
			Labels:     []string{"fluxcd.io/sync-gc-mark"},
			Annotations: []string{
				"kubectl.kubernetes.io/last-applied-configuration",
				fluxGroup + "/checksum",
				"fluxcd.io/sync-checksum",
			},
			FieldManagers: []ssa.FieldManager{{Name: "kubectl", OperationType: "Apply"}},
		},
	}
	for _, name := range []string{"kubectl", "before-first-apply", fluxManager} {
		updater := ssa.FieldManager{Name: name, OperationType: "Update"}
		options.Cleanup.FieldManagers = append(options.Cleanup.FieldManagers, updater)
	}
	for _, rule := range spec.Ignore {
		ignored := jsondiff.IgnoreRule{Paths: rule.Paths, Selector: rule.Target}
		options.DriftIgnoreRules = append(options.DriftIgnoreRules, ignored)
	}
	return options
}

// departed lists the objects of the old inventory that the new one lacks.
func departed(old, current []inventoryEntry) (objects []*object) {
	for _, entry := range old {
		if slices.ContainsFunc(current, func(kept inventoryEntry) bool { return kept.ID == entry.ID }) {
			continue
		}
		id := must(identity.ParseObjMetadata(entry.ID))
		stale := &object{}
		stale.SetGroupVersionKind(id.GroupKind.WithVersion(entry.Version))
		stale.SetNamespace(id.Namespace)
		stale.SetName(id.Name)
		objects = append(objects, stale)
	}
	return objects
}

// reconcile prints the new inventory if every object is applied.
func reconcile(config *rest.Config, deploy fluxDeploy) error {
	log.SetLogger(logr.Discard())
	name, namespace := deploy.Metadata.Name, deploy.Metadata.Namespace
	server := must(client.New(config, client.Options{}))
	poller := polling.NewStatusPoller(server, server.RESTMapper(), polling.Options{})
	// The controller tries four objects at once. One at a time is the one order that can be repeated.
	manager := ssa.NewResourceManager(server, poller, ssa.Owner{Field: fluxManager, Group: fluxGroup})

	objects, err := utils.ReadObjects(strings.NewReader(deploy.Built))
	if err != nil {
		return err
	}
	manager.SetOwnerLabels(objects, name, namespace)
	if err := normalize.UnstructuredList(objects); err != nil {
		return err
	}
	utils.SetCommonMetadata(objects, deploy.Spec.CommonMetadata.Labels, deploy.Spec.CommonMetadata.Annotations)
	changes, err := manager.ApplyAllStaged(context.Background(), objects, applyOptions(deploy.Spec))
	if err != nil {
		return err
	}

	inventory := []inventoryEntry{}
	for _, change := range changes.Entries {
		inventory = append(inventory, inventoryEntry{change.ObjMetadata.String(), change.GroupVersion})
	}
	check(json.NewEncoder(os.Stdout).Encode(inventory))
	if !deploy.Spec.Prune {
		return nil
	}
	_, err = manager.DeleteAll(context.Background(), departed(deploy.Inventory, inventory), ssa.DeleteOptions{
		PropagationPolicy: meta.DeletePropagationBackground,
		Inclusions:        manager.GetOwnerLabels(name, namespace),
		Exclusions:        selector("prune", "disabled", "reconcile", "disabled", "ssa", "Ignore"),
	})
	return err
}
