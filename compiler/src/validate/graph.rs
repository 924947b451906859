//! Questions about how types hold each other. None recurses along names, so a chain of any length
//! is safe.

use std::collections::{BTreeMap, BTreeSet};

use savewright_model::{Type, TypeDef, Types, leading_to};

/// For each name, the names that it leads to.
pub(super) type Graph<'a> = BTreeMap<&'a str, BTreeSet<&'a str>>;

/// Lists the names that lead to no cycle, each after all that it leads to. A name that is given
/// several times is listed for each of its sets that leads to none.
pub(super) fn bottom_up<'a>(
    graph: impl IntoIterator<Item = (&'a str, BTreeSet<&'a str>)>,
) -> Vec<&'a str> {
    let mut entries = Vec::from_iter(graph);
    let names: BTreeSet<_> = entries.iter().map(|(name, _)| *name).collect();
    let (mut waiters, mut order) = (BTreeMap::<_, Vec<_>>::new(), Vec::new());
    for (index, (name, targets)) in entries.iter_mut().enumerate() {
        targets.retain(|target| names.contains(target));
        targets.iter().for_each(|target| waiters.entry(*target).or_default().push(index));
        order.extend(targets.is_empty().then_some(*name));
    }
    let mut done = 0;
    while let Some(target) = order.get(done).copied() {
        done += 1;
        for index in waiters.remove(target).unwrap_or_default() {
            let (name, targets) = &mut entries[index];
            targets.remove(target);
            order.extend(targets.is_empty().then_some(*name));
        }
    }
    order
}

/// Lists cycles that share no name. Every name that is not [`bottom_up`] leads to one of them.
pub(super) fn cycles<'a>(graph: &Graph<'a>) -> Vec<Vec<&'a str>> {
    let finite: BTreeSet<_> = bottom_up(graph.clone()).into_iter().collect();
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

/// Maps each type to those that it stores.
pub(super) fn holding<'a>(types: &'a Types) -> Graph<'a> {
    let name = |ty: &'a Type| if let Type::Named(name) = ty { Some(name.as_str()) } else { None };
    let held = |def: &'a TypeDef| stored(types, def.held_types()).filter_map(name).collect();
    types.iter().map(|(name, def)| (name, held(def))).collect()
}

/// Lists these type expressions and all inside them, without following names. A ref stores its
/// target's key, and not the target.
pub(super) fn stored<'a>(
    types: &'a Types,
    outer: impl IntoIterator<Item = &'a Type>,
) -> impl Iterator<Item = &'a Type> {
    let (mut waiting, mut targets) = (Vec::from_iter(outer), BTreeSet::new());
    std::iter::from_fn(move || {
        let ty = waiting.pop()?;
        waiting.extend(ty.children());
        if let Type::Ref(target) = ty
            && targets.insert(target)
        {
            waiting.extend(types.key_of(target).map(|key| &key.ty));
        }
        Some(ty)
    })
}

/// Names the types that store a float, at any depth.
pub(super) fn float_holders(types: &Types) -> BTreeSet<&str> {
    let direct = types.iter().filter(|(_, def)| stored(types, def.held_types()).any(is_float));
    leading_to(holding(types), direct.map(|(name, _)| name).collect())
}

pub(super) fn is_float(ty: &Type) -> bool {
    matches!(ty, Type::F32 | Type::F64)
}
