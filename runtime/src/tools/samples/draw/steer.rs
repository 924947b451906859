//! The decisions that shape a value: by chance, or towards what a tour has yet to show.

use savewright_model::{Enum, Field, Type, Variant};

use super::{Draw, Echo, WIDTH};
use crate::tools::samples::scalar::Rules;
use crate::tools::samples::tour::{Aim, Goal, is_enum};

/// Past any of these, values are as small as they can be.
struct Room {
    depth: usize,
    values: usize,
}

const RANDOM_ROOM: Room = Room { depth: 24, values: 4000 };
const TOUR_ROOM: Room = Room { depth: 100, values: 50_000 };
/// How often a declaration may lie inside itself.
const RECURSION: usize = 3;
/// A tour fills a collection to its `@max_len` only if that is at most this.
const LONGEST_FILLED: u64 = 32;

impl<'a> Draw<'a, '_> {
    pub(super) fn has_room(&self) -> bool {
        let room = if self.tour.is_some() { TOUR_ROOM } else { RANDOM_ROOM };
        let declared = || self.open.iter().filter(|ty| matches!(ty, Type::Named(_)));
        self.open.len() < room.depth
            && self.drawn < room.values
            && declared().all(|ty| declared().filter(|other| *other == ty).count() < RECURSION)
    }

    /// Meets a goal of the innermost field, and says whether it was still open.
    fn meet(&mut self, ty: &'a Type, rules: &Rules, aim: Aim) -> bool {
        let (Some(tour), Some((owner, field))) = (&mut self.tour, self.field) else { return false };
        tour.meet(owner, Goal::value(field, ty, rules, aim))
    }

    /// Returns what a tour wants of the next value of `ty`. Enums and collections decide later.
    pub(super) fn take_aim(&mut self, ty: &'a Type, rules: &Rules) -> Option<Aim> {
        self.tour.as_ref()?;
        let decides_later = ty.children().next().is_some() || is_enum(self.types, ty);
        let open = Aim::ALL.into_iter().find(|aim| !decides_later && self.meet(ty, rules, *aim));
        open.or(Some(Aim::Usual))
    }

    /// Says whether a value of `ty` could bring a tour further, or give refs their first target.
    pub(super) fn is_worth_a_visit(&self, ty: &'a Type) -> bool {
        let (Some(tour), Some((owner, field))) = (&self.tour, self.field) else { return false };
        let has_no_key = |name: &str| self.keys.iter().all(|(owner, _)| *owner != name);
        self.has_room()
            && (tour.is_open_in(owner, field)
                || tour.is_open_under(ty)
                || self.sampler.survey.keyed_in([ty]).held.into_iter().any(has_no_key))
    }

    pub(super) fn is_some(&mut self, item: &'a Type) -> bool {
        match self.tour {
            _ if self.echo == Echo::Always => self.has_room(),
            Some(_) => self.is_worth_a_visit(item),
            None => self.has_room() && self.choices.up_to(3) > 0,
        }
    }

    /// Returns how many elements a list, set or map gets. A tour adds more while they are worth it.
    pub(super) fn least_count(&mut self, ty: &'a Type, rules: &Rules) -> usize {
        if !self.has_room() {
            return 0;
        }
        if self.echo == Echo::Always {
            return self.repeats_in(rules);
        }
        if self.tour.is_none() {
            return rules.length(self.choices, self.width.min(3), self.width);
        }
        let full =
            rules.max_len.filter(|len| self.meet(ty, rules, Aim::High) && *len <= LONGEST_FILLED);
        full.unwrap_or(0) as usize
    }

    /// Returns how many elements show repeats. Inner collections get fewer, to keep the save short.
    pub(super) fn repeats_in(&self, rules: &Rules) -> usize {
        let count = if self.width >= WIDTH / 4 { 4 } else { 2 };
        rules.max_len.unwrap_or(count).min(count) as usize
    }

    /// Chooses a variant, where `None` stands for the `@other` one.
    pub(super) fn choose_variant(
        &mut self,
        ty: &'a Type,
        name: &'a str,
        def: &'a Enum,
    ) -> Option<&'a Variant> {
        let height = |fields| self.sampler.survey.height(fields).unwrap_or(usize::MAX);
        let mut variants: Vec<_> = def.variants.iter().collect();
        variants.sort_by_cached_key(|variant| height(&variant.fields));
        let may_be_unknown = def.other.is_some() && self.sampler.unknown_variants;
        let has_room = self.has_room();
        if has_room && self.echo == Echo::Always {
            let has_parts = |field: &Field| field.ty.children().next().is_some();
            return variants.into_iter().max_by_key(|variant| variant.fields.iter().any(has_parts));
        }
        let Some(tour) = &mut self.tour else {
            let offered = if has_room { &variants } else { variants.get(..1)? };
            let is_unknown = may_be_unknown && self.choices.one_in(4);
            return (!is_unknown).then(|| *self.choices.pick(offered));
        };
        let unseen = variants.iter().find(|v| has_room && tour.meet(name, Goal::Variant(v.id)));
        if unseen.is_none() && may_be_unknown && tour.meet(name, Goal::UnknownVariant) {
            return None;
        }
        let unfinished = variants.iter().filter(|variant| {
            let mut fields = variant.fields.iter();
            has_room && fields.any(|f| tour.is_open_in(name, f) || tour.is_open_under(&f.ty))
        });
        let unfinished: Vec<_> = unfinished.collect();
        // Each field gets two different variants, so that one of them is not its default.
        let ends = [(Aim::High, variants.last()?), (Aim::Low, variants.first()?)];
        let end = ends.into_iter().find(|(aim, end)| {
            has_room
                && unseen.is_none_or(|unseen| unseen.id == end.id)
                && self.meet(ty, &Rules::default(), *aim)
        });
        let chosen = unseen.or(end.map(|(_, variant)| variant));
        let chosen =
            chosen.or_else(|| (!unfinished.is_empty()).then(|| *self.choices.pick(&unfinished)));
        chosen.or(variants.first()).copied()
    }
}
