//! What a document of several objects is looked at for: a whole step, or one object in it.

use std::rc::Rc;

use fieldlens::Scenario;
use fieldlens::inspect::{ObjectKey, Played, Player, Round, Turn};
use fieldlens_protocol::Document;

use crate::convert;
use crate::overview::{self, Entry};
use crate::pick::{Choice, titled};

/// A document as played on a cluster.
pub(crate) struct Focus {
    pub scenario: Scenario,
    /// One for each step.
    pub rounds: Rc<[Round]>,
    /// The rows of the step's overview. It has none if it is a write to one object, or no write.
    pub entries: Vec<Entry>,
    pub subject: Subject,
    /// Whether the user gave live objects.
    pub has_dump: bool,
    step: usize,
}

pub(crate) enum Subject {
    /// The step as a whole.
    Run,
    /// What it does to one object, by the position of that turn.
    Turn(usize),
    /// An object that a step with no write meets, if it meets any.
    Read(Option<ObjectKey>),
    /// The picked object of a document that is not on a cluster. Its objects do not affect each
    /// other, so each is played as a scenario of its own.
    Alone,
}

impl Focus {
    /// `None` for a document about one object. `choice` is then left as it is. A dump that
    /// `is_audited` has an overview, though nothing is written.
    pub fn of(
        document: &Document,
        step: usize,
        is_audited: bool,
        choice: &mut Choice,
        player: &mut Player,
    ) -> Option<Focus> {
        let is_on_cluster = document.is_on_cluster();
        if !is_on_cluster && choice.titles.len() < 2 {
            return None;
        }
        let mut scenario = convert::scenario(document);
        if !is_on_cluster {
            let partial = scenario.steps.iter_mut().filter(|step| step.needs_target());
            partial.for_each(|step| step.target = Some(choice.picked.clone()));
        }
        let rounds = player.rounds(&scenario, step);
        let round = rounds.get(step)?;
        let has_dump = rounds[0].keys().next().is_some();
        let mut entries = match is_on_cluster {
            true => overview::entries(round, |turn| &turn.key, has_dump),
            false => overview::entries(round, |turn| &turn.named, has_dump),
        };
        let is_deploy = document.steps[step].op.is_deploy();
        let only = if entries.len() == 1 && !is_deploy {
            entries.pop()
        } else {
            None
        };
        let picked = entries
            .iter()
            .find(|entry| entry.title == document.pick)
            .or(only.as_ref());
        let (subject, titles, title) = match picked {
            None if !entries.is_empty() => (Subject::Run, titles_of(&entries), String::new()),
            None if is_audited && round.result.is_ok() && choice.picked != document.pick => {
                (Subject::Run, choice.titles.clone(), String::new())
            }
            _ if !is_on_cluster => (Subject::Alone, Vec::new(), String::new()),
            Some(entry) => (
                Subject::Turn(entry.turn),
                titles_of(&entries),
                entry.title.clone(),
            ),
            None => {
                let all = titled(round.keys().cloned());
                let (title, key) = all
                    .get_key_value(&document.pick)
                    .or(all.first_key_value())
                    .unzip();
                (
                    Subject::Read(key.cloned()),
                    all.keys().cloned().collect(),
                    title.cloned().unwrap_or_default(),
                )
            }
        };
        let focus = Focus {
            scenario,
            rounds,
            entries,
            subject,
            has_dump,
            step,
        };
        if !matches!(focus.subject, Subject::Alone) {
            *choice = Choice::in_step(document, step, focus.keys());
            (choice.titles, choice.picked) = (titles, title);
        }
        Some(focus)
    }

    pub fn round(&self) -> &Round {
        &self.rounds[self.step]
    }

    pub fn turn(&self) -> Option<&Turn> {
        let Subject::Turn(at) = self.subject else {
            return None;
        };
        self.round().result.as_ref().ok()?.turns.get(at)
    }

    /// The key of the object in view: in the cluster, and as its manifest has it.
    pub fn keys(&self) -> Option<(&ObjectKey, &ObjectKey)> {
        match &self.subject {
            Subject::Read(key) => key.as_ref().zip(key.as_ref()),
            _ => self.turn().map(|turn| (&turn.key, &turn.named)),
        }
    }

    /// Each step as the object in view meets it. A write to another object shows only its faults.
    pub fn played(&self) -> Vec<Played> {
        let key = self.keys().map(|(key, _)| key);
        let each = self.rounds.iter().enumerate().map(|(step, round)| {
            let only = round.result.as_ref().ok().and_then(|run| run.only_write());
            let faulty = only.filter(|turn| turn.played.result.is_err());
            let turn = self.turn().filter(|_| step == self.step).or(faulty);
            turn.map_or_else(|| round.read(key), |turn| turn.played.clone())
        });
        each.collect()
    }
}

fn titles_of(entries: &[Entry]) -> Vec<String> {
    let mut titles: Vec<String> = entries.iter().map(|entry| entry.title.clone()).collect();
    titles.sort();
    titles
}
