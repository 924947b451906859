//! The histories of fixtures/, with their step files written again as callbacks.

use std::cell::RefCell;

use savewright::__tools::{AnyValue, Interpreter, timeline_of};
use savewright::{MigrationError, Root};
use savewright_model::program::Hook;
use savewright_tests::*;

use super::{interpreted, outcome, saves};

/// `notes` stands for the fields of a step's type.
type Callback =
    fn(&mut Interpreter<'_>, &Hook<'_>, &mut [AnyValue], notes: &mut Vec<AnyValue>) -> Hooked;
type Hooked = Result<AnyValue, MigrationError>;

/// With no callback, it starts after the last step that has hooks.
fn compare<T: Root>(callback: Option<Callback>) {
    let timeline = timeline_of::<T>();
    let mut loaded = 0;
    for old in timeline.steps().filter_map(|link| timeline.get(link.old.version)) {
        if timeline.has_hooks_after(old.schema.version) && callback.is_none() {
            continue;
        }
        for (payload, file) in saves(timeline, old, 40) {
            let notes = RefCell::new(Vec::new());
            let ours = interpreted(timeline, old, &payload, &|step, hook, mut arguments| {
                let mut own = notes.take();
                let result = callback.unwrap()(step, hook, &mut arguments, &mut own);
                notes.replace(own);
                result
            });
            assert_eq!(ours, outcome::of_load::<T>(&file), "from version {}", old.schema.version);
            loaded += usize::from(ours.starts_with("loaded"));
        }
    }
    assert!(loaded >= 10, "only {loaded} saves loaded");
}

#[test]
fn steps_with_no_hooks_agree() {
    compare::<grown::Farm>(None);
    compare::<manor_v2::Manor>(None);
    compare::<pets_v5::Game>(None);
    compare::<realm_v4::Realm>(None);
    compare::<tavern::Inn>(None);
    compare::<evolved::World>(None);
}

fn some(value: Option<AnyValue>) -> AnyValue {
    AnyValue::Option(value.map(Box::new))
}

#[test]
fn every_kind_of_hook_agrees() {
    compare::<evolved::World>(Some(|step, hook, arguments, axe_owners| {
        Ok(match (&*hook.name, arguments) {
            ("Hero", [name, statue, new]) => {
                let is_empty = *name == AnyValue::Text(String::new());
                *new.field_mut(12).unwrap() =
                    axe_owners.pop().filter(|_| is_empty).unwrap_or(name.clone());
                *new.field_mut(14).unwrap() =
                    step.carry("Stats", statue.clone())?.field_mut(1).unwrap().clone();
                new.clone()
            }
            ("ItemId", [AnyValue::Int(old)]) => AnyValue::Int(*old % 100),
            ("Mob.id", [AnyValue::Int(old)]) => AnyValue::Text(format!("mob-{}", *old % 100)),
            ("State.Cursed", [AnyValue::Int(new)]) => {
                step.context().warn("the curse is lifted");
                AnyValue::Int(*new | 1)
            }
            ("Stats.health", [AnyValue::F32(bits)]) => match f32::from_bits(*bits) {
                ..0.0 => return Err("health is negative".into()),
                old => AnyValue::Int((old.round() as u32).into()),
            },
            ("Tool.Axe", [owner, new]) => {
                axe_owners.push(owner.clone());
                new.clone()
            }
            ("Tool.Sling", [AnyValue::Int(stones)]) => some(
                (*stones > 0).then(|| AnyValue::Variant(4, vec![(1, AnyValue::Int(*stones * 10))])),
            ),
            call => panic!("{call:?}"),
        })
    }));
}

#[test]
fn reshaping_and_pruning_agree() {
    compare::<reshaped::Keep>(Some(|step, hook, arguments, _| {
        Ok(match (&*hook.name, arguments) {
            ("ItemId", [AnyValue::Int(old)]) => {
                some((*old != 17).then_some(AnyValue::Int(if *old == 18 { 2 } else { *old })))
            }
            ("Recipe", [old]) => match step.carry("ItemId", old.field_mut(1).unwrap().clone())? {
                AnyValue::Option(makes) => {
                    some(makes.map(|makes| AnyValue::Record(vec![(1, *makes)])))
                }
                other => panic!("{other:?}"),
            },
            call => panic!("{call:?}"),
        })
    }));
}

#[test]
fn rules_whose_effects_meet_agree() {
    compare::<crossed::Camp>(Some(|_, hook, arguments, _| {
        Ok(match (&*hook.name, arguments) {
            ("Fire", [AnyValue::Variant(id, _)]) => AnyValue::Variant(1 - *id, Vec::new()),
            ("Fire.Other", [AnyValue::Int(id), _]) => {
                some((*id == 7).then_some(AnyValue::Variant(1, Vec::new())))
            }
            ("Rank", [AnyValue::Int(old)]) => AnyValue::Int((*old + 1).min(255)),
            call => panic!("{call:?}"),
        })
    }));
}
