//! A sync from its dry run to its last wave. Every hook is taken to succeed, and every wave to
//! become healthy.

use std::collections::HashSet;

use super::annotations::{DeletePolicy, Phase, has_delete_policy, has_option};
use super::prune::Prunes;
use super::tasks::{Task, defined_kinds};
use super::{ArgoCd, ArgoCdReason};
use crate::clients::Failure;
use crate::clients::deploy::{Action, Deploy, Reason, Run, Step};
use crate::cluster::{Cluster, ObjectKey};

pub(super) struct Operation<'a> {
    pub app: &'a ArgoCd,
    pub deploy: &'a Deploy,
    pub cluster: &'a mut Cluster,
    pub run: Run,
}

impl Operation<'_> {
    pub fn perform(mut self) -> Run {
        let mut tasks = self.tasks();
        let mut prunes = self.prunes();
        self.check(&mut tasks, &prunes);
        if self.run.has_failed {
            self.leave(&prunes, false);
            return self.run;
        }
        let (regular, on_failure) =
            tasks.split_at(tasks.partition_point(|task| task.turn.0 != Phase::SyncFail));
        let is_waiting = !self.run_waves(regular, &mut prunes);
        self.leave(&prunes, is_waiting);
        if is_waiting {
            return self.run;
        }
        if self.run.has_failed {
            self.delete_hooks(&tasks, DeletePolicy::HookFailed);
            self.run_wave(on_failure);
            self.delete_hooks(&tasks, DeletePolicy::HookFailed);
        } else {
            let idle = Action::Skipped(Reason::ArgoCd(ArgoCdReason::IdleHook));
            let ran: HashSet<_> = regular.iter().map(|task| task.manifest).collect();
            for task in on_failure
                .iter()
                .filter(|task| !ran.contains(&task.manifest))
            {
                self.run
                    .step(self.cluster, &task.item.key, task.manifest, |_| {
                        idle.clone()
                    });
            }
            self.delete_hooks(&tasks, DeletePolicy::HookSucceeded);
        }
        self.run
    }

    /// What comes before the first wave: discovery, the creation of the destination, and a dry run
    /// on the client.
    fn check(&mut self, tasks: &mut Vec<Task>, prunes: &Prunes) {
        const SKIP_MISSING: &str = "SkipDryRunOnMissingResource=true";
        let defined = defined_kinds(tasks);
        for Task { item, manifest, .. } in tasks.iter() {
            let may_come = defined.contains(&ObjectKey::first_of(&item.key.group, &item.key.kind))
                || self.app.has_option(SKIP_MISSING)
                || has_option(&item.body, SKIP_MISSING);
            if let Err(why) = self
                .cluster
                .installed(&item.key)
                .and(item.address(self.cluster))
                && !may_come
            {
                self.run.step(self.cluster, &item.key, *manifest, |_| {
                    Action::Refused(Failure::Unserved(why))
                });
            }
        }
        if self.run.has_failed {
            return;
        }
        let is_destination =
            |key: &ObjectKey| key.is_of("", "Namespace") && key.name == self.deploy.namespace;
        let is_missing =
            |key: &ObjectKey| is_destination(key) && self.cluster.stored(key).is_none();
        if let Some(position) = tasks
            .iter()
            .position(|task| is_missing(&task.item.key) && !task.is_hook)
        {
            self.run_wave(&[tasks.remove(position)]);
        }
        // The dry run gives up at a prune that needs confirming, before it has tried any write.
        if self.run.has_failed || self.awaits_confirmation(prunes) {
            return;
        }
        let mut refused = HashSet::new();
        for task in tasks.iter() {
            if let Some(action) = self.dry_run(task).filter(|_| refused.insert(task.manifest)) {
                self.run
                    .step(self.cluster, &task.item.key, task.manifest, |_| action);
            }
        }
    }

    /// A wave prunes before it writes, and a refusal stops only the waves after its own. Returns
    /// false if the sync comes to wait for a confirmation.
    fn run_waves(&mut self, tasks: &[Task], prunes: &mut Prunes) -> bool {
        let mut waves = tasks.chunk_by(|a, b| a.turn == b.turn).peekable();
        while !self.run.has_failed {
            let of_writes = waves
                .peek()
                .and_then(|wave| wave.first())
                .map(|task| task.turn);
            let Some(turn) = of_writes.into_iter().chain(prunes.next_turn()).min() else {
                break;
            };
            self.cluster.start_race();
            if prunes.next_turn() == Some(turn) && !self.prune(prunes) {
                return false;
            }
            if let Some(wave) = waves.next_if(|_| of_writes == Some(turn)) {
                self.run_wave(wave);
            }
            self.cluster.end_race();
        }
        true
    }

    fn run_wave(&mut self, tasks: &[Task]) {
        for task in tasks {
            let before = self.cluster.stored(&task.item.key).cloned();
            let action = self.write(task).unwrap_or_else(Action::Refused);
            self.run.has_failed |= action.failure().is_some();
            self.run.steps.push(Step {
                key: task.item.key.clone(),
                manifest: task.manifest,
                before,
                action,
            });
        }
    }

    /// The policy goes by how the whole sync ends, and holds also for a hook that has not run in
    /// it.
    fn delete_hooks(&mut self, tasks: &[Task], policy: DeletePolicy) {
        for Task { item, manifest, .. } in tasks.iter().filter(|task| task.is_hook) {
            if has_delete_policy(&item.body, policy) && self.cluster.stored(&item.key).is_some() {
                self.run
                    .step(self.cluster, &item.key, *manifest, |cluster| {
                        Action::delete(cluster, &item.key)
                    });
            }
        }
    }
}
