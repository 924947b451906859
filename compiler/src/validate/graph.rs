//! Questions about how types hold each other. None recurses along names, so a chain of any length
//! is safe.

use std::collections::{BTreeMap, BTreeSet};

use savewright_model::{Type, TypeDef, Types};

/// For each name, the names that it leads to.
pub(super) type Graph<'a> = BTreeMap<&'a str, BTreeSet<&'a str>>;

/// Lists the names that lead to no cycle, each after all that it leads to.
pub(super) fn bottom_up<'a>(graph: &Graph<'a>) -> Vec<&'a str> {
    let users = reversed(graph);
    let count =
        |targets: &BTreeSet<&str>| targets.iter().filter(|t| graph.contains_key(*t)).count();
    let mut waiting: BTreeMap<_, _> = graph.iter().map(|(name, to)| (*name, count(to))).collect();
    let mut order: Vec<_> = graph.keys().copied().filter(|name| waiting[name] == 0).collect();
    let mut done = 0;
    while let Some(name) = order.get(done).copied() {
        done += 1;
        for user in users.get(name).into_iter().flatten() {
            let left = waiting.entry(user).or_default();
            *left -= 1;
            if *left == 0 {
                order.push(user);
            }
        }
    }
    order
}

/// Lists cycles that share no name. Every name that is not [`bottom_up`] leads to one of them.
pub(super) fn cycles<'a>(graph: &Graph<'a>) -> Vec<Vec<&'a str>> {
    let finite: BTreeSet<_> = bottom_up(graph).into_iter().collect();
    let is_endless = |name: &&str| graph.contains_key(name) && !finite.contains(name);
    let mut visited = BTreeSet::new();
    let mut cycles = Vec::new();
    for start in graph.keys().copied().filter(is_endless) {
        let (mut path, mut next) = (Vec::new(), Some(start));
        while let Some(name) = next.filter(|name| visited.insert(*name)) {
            path.push(name);
            next = graph[name].iter().copied().find(is_endless);
        }
        if let Some(first) = path.iter().position(|name| Some(*name) == next) {
            cycles.push(path.split_off(first));
        }
    }
    cycles
}

/// Lists the seeds, and every name that leads to one.
pub(super) fn leading_to<'a>(
    graph: &Graph<'a>,
    seeds: impl IntoIterator<Item = &'a str>,
) -> BTreeSet<String> {
    let users = reversed(graph);
    let mut waiting: Vec<_> = seeds.into_iter().collect();
    let mut reached = BTreeSet::new();
    while let Some(name) = waiting.pop() {
        if reached.insert(name.to_owned()) {
            waiting.extend(users.get(name).into_iter().flatten());
        }
    }
    reached
}

fn reversed<'a>(graph: &Graph<'a>) -> Graph<'a> {
    let mut users = Graph::new();
    for (user, targets) in graph {
        for target in targets {
            users.entry(target).or_default().insert(user);
        }
    }
    users
}

/// Maps each type to those that it stores. A ref stores a key, not its target.
pub(super) fn holding(types: &Types) -> Graph<'_> {
    let held = |def| {
        let mut names = BTreeSet::new();
        for ty in TypeDef::held_types(def) {
            each_stored(types, ty, &mut |ty| {
                if let Type::Named(name) = ty {
                    names.insert(name.as_str());
                }
            });
        }
        names
    };
    types.iter().map(|(name, def)| (name, held(def))).collect()
}

/// Does the same as [`Type::walk`], and also goes through the key that each ref stores.
fn each_stored<'a>(types: &'a Types, ty: &'a Type, visit: &mut impl FnMut(&'a Type)) {
    let (mut waiting, mut targets) = (vec![ty], BTreeSet::new());
    while let Some(ty) = waiting.pop() {
        visit(ty);
        waiting.extend(ty.children());
        if let Type::Ref(target) = ty
            && targets.insert(target)
        {
            waiting.extend(types.key_of(target).map(|key| &key.ty));
        }
    }
}

/// The types that store, at any depth, a certain kind of thing.
pub(super) struct TypesHolding {
    is_wanted: fn(&Type) -> bool,
    names: BTreeSet<String>,
}

impl TypesHolding {
    pub(super) fn of_floats(types: &Types) -> Self {
        Self::new(types, |ty| matches!(ty, Type::F32 | Type::F64), |_| false)
    }

    /// Finds the types that store one that `is_wanted`. `is_seed` names those that count whatever
    /// they hold.
    pub(super) fn new(
        types: &Types,
        is_wanted: fn(&Type) -> bool,
        is_seed: impl Fn(&str) -> bool,
    ) -> Self {
        let direct = Self { is_wanted, names: BTreeSet::new() };
        let seeds = types.iter().filter(|(name, def)| {
            is_seed(name) || def.held_types().any(|ty| direct.is_in(types, ty))
        });
        Self { is_wanted, names: leading_to(&holding(types), seeds.map(|(name, _)| name)) }
    }

    pub(super) fn has(&self, name: &str) -> bool {
        self.names.contains(name)
    }

    pub(super) fn is_in(&self, types: &Types, ty: &Type) -> bool {
        let mut found = false;
        each_stored(types, ty, &mut |ty| {
            found |= (self.is_wanted)(ty) || matches!(ty, Type::Named(name) if self.has(name));
        });
        found
    }
}
