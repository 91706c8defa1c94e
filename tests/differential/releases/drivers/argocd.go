package main

// One sync by Argo CD's engine. The application controller is too large to build here, so what it does around the
// engine is restated: the options in this file, tracking in tracking.go and ignored differences in ignored.go.

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/argoproj/argo-cd/gitops-engine/pkg/health"
	"github.com/argoproj/argo-cd/gitops-engine/pkg/sync"
	"github.com/argoproj/argo-cd/gitops-engine/pkg/sync/common"
	"github.com/argoproj/argo-cd/gitops-engine/pkg/utils/kube"
	"github.com/argoproj/argo-cd/gitops-engine/pkg/utils/tracing"
	"github.com/go-logr/logr"
	failures "k8s.io/apimachinery/pkg/api/errors"
	mapping "k8s.io/apimachinery/pkg/api/meta"
	meta "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/dynamic"
	"k8s.io/client-go/rest"
)

type application struct {
	Metadata meta.ObjectMeta `json:"metadata"`
	Spec     struct {
		Destination struct {
			Namespace string `json:"namespace"`
		} `json:"destination"`
		IgnoreDifferences []ignoreRule `json:"ignoreDifferences"`
		SyncPolicy        struct {
			SyncOptions []string `json:"syncOptions"`
			Automated   struct {
				Prune bool `json:"prune"`
			} `json:"automated"`
		} `json:"syncPolicy"`
	} `json:"spec"`
}

func (app application) has(option string) bool {
	return slices.Contains(app.Spec.SyncPolicy.SyncOptions, option)
}

type argoDeploy struct {
	Application application `json:"application"`
	Manifests   []*object   `json:"manifests"`
	// Watched stands for the controller's cache of the cluster. Only the type and name of each object count.
	Watched []*object `json:"watched"`
}

// healthy stands for the controllers that the server lacks: every rollout and every hook succeeds at once.
type healthy struct{}

func (healthy) GetResourceHealth(*object) (*health.HealthStatus, error) {
	return &health.HealthStatus{Status: health.HealthStatusHealthy}, nil
}

type scopes struct{}

func (scopes) IsNamespaced(kind schema.GroupKind) (bool, error) {
	return kind.Kind != "ClusterRole" && kind.Kind != "CustomResourceDefinition", nil
}

// fetch reads an object. It stands for the garbage collector too, without which a foreground deletion never ends.
func fetch(server dynamic.Interface, wanted *object) *object {
	resource, _ := mapping.UnsafeGuessKindToResource(wanted.GroupVersionKind())
	objects := server.Resource(resource).Namespace(wanted.GetNamespace())
	found, err := objects.Get(context.Background(), wanted.GetName(), meta.GetOptions{})
	if failures.IsNotFound(err) {
		return nil
	}
	check(err)
	if !slices.Contains(found.GetFinalizers(), meta.FinalizerDeleteDependents) {
		return found
	}
	found.SetFinalizers(nil)
	must(objects.Update(context.Background(), found, meta.UpdateOptions{}))
	return nil
}

func syncOptions(app application) []sync.SyncOpt {
	var pruneDefault *string
	for _, option := range slices.Backward(app.Spec.SyncPolicy.SyncOptions) {
		if value, ok := strings.CutPrefix(option, "Prune="); ok {
			pruneDefault = &value
		}
	}
	migrated := app.Metadata.Annotations["argocd.argoproj.io/client-side-apply-migration-manager"]
	return []sync.SyncOpt{
		sync.WithLogr(logr.Discard()),
		sync.WithHealthOverride(healthy{}),
		sync.WithResourcesFilter(isItself),
		sync.WithPrune(app.Spec.SyncPolicy.Automated.Prune),
		sync.WithDefaultPruneOption(pruneDefault),
		sync.WithPruneLast(app.has("PruneLast=true")),
		sync.WithReplace(app.has("Replace=true")),
		sync.WithManifestValidation(!app.has("Validate=false")),
		sync.WithServerSideApply(app.has("ServerSideApply=true")),
		sync.WithServerSideApplyManager("argocd-controller"),
		sync.WithClientSideApplyMigration(!app.has("ClientSideApplyMigration=false"), migrated),
		sync.WithSkipDryRunOnMissingResource(app.has("SkipDryRunOnMissingResource=true")),
	}
}

// synchronize calls the engine until it is done. Each call runs one wave, and starts from the cluster as it then is.
func synchronize(config *rest.Config, deploy argoDeploy) error {
	app := deploy.Application
	destination := app.Spec.Destination.Namespace
	server := must(dynamic.NewForConfig(config))
	kubectl := &kube.KubectlCmd{Log: logr.Discard(), Tracer: tracing.NopTracer{}}
	ignored := newIgnorer(app.Spec.IgnoreDifferences, kubectl, config)
	if err := checkAnnotations(deploy.Manifests); err != nil {
		return err
	}
	started := meta.NewTime(time.Now())
	phase, message, results := common.OperationRunning, "", []common.ResourceSyncResult{}
	for range 100 {
		targets := tracked(app, deploy.Manifests)
		live := managed(app, server, targets, deploy.Watched)
		if shared := sharedWithAnother(app, live); shared != nil && app.has("FailOnSharedResource=true") {
			return fmt.Errorf("Shared resource found: %s/%s", shared.GetKind(), shared.GetName())
		}
		pairs := sync.Reconcile(targets, live, destination, scopes{})
		for n, target := range pairs.Target {
			if app.has("RespectIgnoreDifferences=true") && target != nil && pairs.Live[n] != nil {
				var err error
				if pairs.Target[n], err = ignored.respect(target, pairs.Live[n]); err != nil {
					return fmt.Errorf("Failed to normalize target resources: %w", err)
				}
			}
		}
		options := append(syncOptions(app), sync.WithInitialState(phase, message, results, started))
		engine, cleanUp, err := sync.NewSyncContext("main", pairs, config, config, kubectl, destination, options...)
		check(err)
		engine.Sync()
		cleanUp()
		before := fmt.Sprint(message, results)
		phase, message, results = engine.GetState()
		isStuck := strings.Contains(message, "pruning confirmation") && before == fmt.Sprint(message, results)
		if phase.Completed() || isStuck {
			managed(app, server, targets, deploy.Watched)
			return failureOf(phase, message, results)
		}
	}
	panic("the sync does not end: " + message)
}

func failureOf(phase common.OperationPhase, message string, results []common.ResourceSyncResult) error {
	if phase.Successful() {
		return nil
	}
	for _, result := range results {
		if result.Status == common.ResultCodeSyncFailed && !strings.Contains(message, result.Message) {
			message += "\n" + result.Message
		}
	}
	return errors.New(message)
}
