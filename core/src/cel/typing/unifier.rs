//! Whether one type fits another, and what that says of the variables in them.

use std::cell::Cell;

use super::{Tag, Type};

/// Variables can stand for types that hold other variables twice over, so a short expression can
/// have a huge type. These bound the time and the stack.
const STEPS_PER_NODE: usize = 2_000;
const MAX_DEPTH: usize = 300;

pub(super) struct Unifier<'a> {
    /// What each variable stands for so far.
    bound: Vec<Option<Type<'a>>>,
    /// What the current attempt has overwritten.
    undo: Vec<(usize, Option<Type<'a>>)>,
    steps_left: Cell<usize>,
}

/// Whether `a` says no more than `b` does.
fn is_as_general(a: &Type, b: &Type) -> bool {
    let is_open = |one: &Type| one.tag == Tag::Dyn || one.tag.is_variable();
    let mut pairs = a.parameters.iter().zip(&b.parameters);
    is_open(a)
        || a.tag == b.tag
            && a.object_name() == b.object_name()
            && (a.tag == Tag::Type || pairs.all(|(a, b)| is_as_general(a, b)))
}

pub(super) fn most_general<'t, 'a>(a: &'t Type<'a>, b: &'t Type<'a>) -> &'t Type<'a> {
    if is_as_general(a, b) { a } else { b }
}

impl<'a> Unifier<'a> {
    pub fn new(nodes: usize) -> Unifier<'a> {
        Unifier {
            bound: Vec::new(),
            undo: Vec::new(),
            steps_left: Cell::new(nodes.saturating_mul(STEPS_PER_NODE)),
        }
    }

    /// Makes room for new variables, and gives the number of the first.
    pub fn reserve(&mut self, count: usize) -> u32 {
        let first = self.bound.len();
        self.bound.resize(first + count, None);
        first as u32
    }

    pub fn variable(&mut self) -> Type<'a> {
        Type::of(Tag::Variable(self.reserve(1)))
    }

    /// Whether a limit was reached, so that the answers since are worthless.
    pub fn has_given_up(&self) -> bool {
        self.steps_left.get() == 0
    }

    fn may_go_on(&self, depth: usize) -> bool {
        let left = self.steps_left.get().saturating_sub(1);
        self.steps_left
            .set(if depth > MAX_DEPTH { 0 } else { left });
        !self.has_given_up()
    }

    fn binding(&self, of: &Type) -> Option<&Type<'a>> {
        match of.tag {
            Tag::Variable(number) => self.bound[number as usize].as_ref(),
            _ => None,
        }
    }

    /// The type with its variables filled in. In the `last` reading, an open one is `dyn`.
    pub fn resolve(&self, of: &Type<'a>, is_last: bool) -> Type<'a> {
        self.resolve_at(of, is_last, 0)
    }

    fn resolve_at(&self, of: &Type<'a>, is_last: bool, depth: usize) -> Type<'a> {
        match self.binding(of) {
            _ if !self.may_go_on(depth) => Type::of(Tag::Error),
            Some(bound) => self.resolve_at(bound, is_last, depth + 1),
            None if is_last && of.tag.is_variable() => Type::of(Tag::Dyn),
            None => {
                let inner = of.parameters.iter();
                let inner = inner.map(|one| self.resolve_at(one, is_last, depth + 1));
                Type {
                    tag: of.tag,
                    parameters: inner.collect(),
                    object: of.object.clone(),
                }
            }
        }
    }

    /// Whether each type fits its counterpart. If not, no variable changes.
    pub fn fit_all(&mut self, given: &[Type<'a>], wanted: &[Type<'a>]) -> bool {
        let fits = self.unify_all(given, wanted, 0);
        while let Some((number, old)) = self.undo.pop() {
            if !fits {
                self.bound[number] = old;
            }
        }
        fits
    }

    pub fn fit(&mut self, given: &Type<'a>, wanted: &Type<'a>) -> bool {
        self.fit_all(std::slice::from_ref(given), std::slice::from_ref(wanted))
    }

    fn unify_all(&mut self, a: &[Type<'a>], b: &[Type<'a>], depth: usize) -> bool {
        a.len() == b.len() && a.iter().zip(b).all(|(a, b)| self.unify(a, b, depth + 1))
    }

    fn unify(&mut self, a: &Type<'a>, b: &Type<'a>, depth: usize) -> bool {
        if !self.may_go_on(depth) {
            return false;
        }
        if b.tag.is_variable() {
            let was_bound = self.binding(b).is_some();
            let fits = self.bind(b, a, depth);
            if fits || was_bound {
                return fits;
            }
        }
        let is_nullable = |tag: Tag| {
            use Tag::{Cidr, Duration, Ip, Null, Optional, Timestamp};
            tag.is_struct() || matches!(tag, Null | Optional | Ip | Cidr | Duration | Timestamp)
        };
        match (a.tag, b.tag) {
            (Tag::Variable(_), _) => self.bind(a, b, depth),
            (Tag::Dyn | Tag::Error, _) | (_, Tag::Dyn | Tag::Error) => true,
            (Tag::Type, Tag::Type) => true,
            (Tag::Null, other) | (other, Tag::Null) => is_nullable(other),
            _ => {
                a.tag == b.tag
                    && a.object_name() == b.object_name()
                    && self.unify_all(&a.parameters, &b.parameters, depth)
            }
        }
    }

    /// Lets a variable stand for a type, or widens what it stands for.
    fn bind(&mut self, variable: &Type<'a>, to: &Type<'a>, depth: usize) -> bool {
        let (Tag::Variable(number), old) = (variable.tag, self.binding(variable).cloned()) else {
            return false;
        };
        let new = match &old {
            _ if variable == to => return true,
            Some(old) if old == to => return true,
            Some(old) if self.unify(to, old, depth + 1) => most_general(to, old),
            Some(_) => return false,
            None => to,
        };
        if self.occurs(variable.tag, new, depth) {
            return old.is_some();
        }
        let number = number as usize;
        self.undo
            .push((number, self.bound[number].replace(new.clone())));
        true
    }

    fn occurs(&self, variable: Tag, within: &Type<'a>, depth: usize) -> bool {
        let mut inner = self.binding(within).into_iter().chain(&within.parameters);
        !self.may_go_on(depth)
            || within.tag == variable
            || inner.any(|one| self.occurs(variable, one, depth + 1))
    }
}
