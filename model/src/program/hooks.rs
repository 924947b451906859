//! The hooks that a step's `convert`, `custom` and `prune` rules ask for.

use crate::{Action, Field, Int, Member, Place, Step, Type, TypeDef, Types};

/// A position in [`Program::hooks`](super::Program::hooks).
pub type HookId = usize;

/// A function that a person writes for a step.
#[derive(Clone, Debug)]
pub struct Hook<'a> {
    /// What it is for, in the old version. The `custom` rules of one struct or variant share a hook.
    pub place: Place,
    /// That place as a rule spells it, such as `Weapon.Sword.edge`. A back end makes the function's
    /// name from it. If two names come out alike, the hook that is listed first keeps its own.
    pub name: String,
    /// The rules that it serves, such as `custom Player.name`.
    pub rules: Vec<String>,
    /// The new name of the type that it is for.
    pub new_type: &'a str,
    /// What it receives and returns.
    pub signature: HookSignature<'a>,
}

/// What a [`Hook`] receives and returns.
#[derive(Clone, Debug)]
pub enum HookSignature<'a> {
    /// It receives the old value and returns the new one.
    Convert {
        /// The type of the old value.
        old: Type,
        /// The type of the new value.
        new: Type,
    },
    /// It receives the old value of a whole type, and returns the new one or none.
    Prune,
    /// It receives the fields of a removed variant, which have these names and types. It returns
    /// another variant, or none.
    Variant(Vec<(&'a str, &'a Type)>),
    /// It receives these removed fields and then the new value, which it adjusts.
    Adjust(Vec<&'a Field>),
}

impl Step {
    /// Lists the hooks that the step needs, whatever the order of its rules.
    pub fn hooks<'a>(&'a self, old: &'a Types, new: &'a Types) -> Vec<Hook<'a>> {
        let rules = self.actions.iter().filter_map(|action| match action {
            Action::Convert(place) => Some((place, "convert")),
            Action::Custom(place) => Some((place, "custom")),
            Action::Prune(place) => Some((place, "prune")),
            _ => None,
        });
        let mut rules = Vec::from_iter(rules);
        rules.sort();
        let mut hooks: Vec<Hook<'a>> = Vec::new();
        for (ruled, verb) in rules {
            let (old_type, new_type) = (&ruled.type_name, self.new_name(&ruled.type_name));
            let converts =
                verb == "convert" || matches!(old.get(old_type), Some(TypeDef::Newtype(_)));
            let place = match ruled.member {
                Member::Field(_) | Member::VariantField(..) if !converts => ruled.owner(),
                _ => ruled.clone(),
            };
            let id = hooks.iter().position(|hook| hook.place == place).unwrap_or_else(|| {
                let signature = match converts {
                    _ if verb == "prune" => HookSignature::Prune,
                    true => converter(self, old, new, ruled),
                    false => HookSignature::Adjust(Vec::new()),
                };
                hooks.push(Hook {
                    name: old.path(&place),
                    place,
                    rules: Vec::new(),
                    new_type,
                    signature,
                });
                hooks.len() - 1
            });
            hooks[id].rules.push(format!("{verb} {}", old.path(ruled)));
            if let HookSignature::Adjust(removed) = &mut hooks[id].signature {
                removed.extend(old.field(old_type, ruled.member));
            }
        }
        hooks
    }
}

/// Gives the signature of the hook of a `convert` rule.
fn converter<'a>(step: &Step, old: &'a Types, new: &Types, place: &Place) -> HookSignature<'a> {
    let (Place { type_name, member }, new_type) = (place, step.new_name(&place.type_name));
    let kept = new.field(new_type, step.new_member(type_name, *member));
    match (*member, old.field(type_name, *member).zip(kept)) {
        (_, Some((old, new))) => {
            HookSignature::Convert { old: old.ty.clone(), new: new.ty.clone() }
        }
        (Member::Variant(id), _) => {
            let fields = old.fields(type_name, Some(id)).unwrap_or_default();
            HookSignature::Variant(fields.iter().map(|field| (&*field.name, &field.ty)).collect())
        }
        (Member::Other, _) => {
            HookSignature::Variant(vec![("id", &Type::Int(Int::I32)), ("data", &Type::Bytes)])
        }
        (Member::Flag(_), _) => HookSignature::Adjust(Vec::new()),
        _ => HookSignature::Convert {
            old: Type::Named(type_name.clone()),
            new: Type::Named(new_type.into()),
        },
    }
}
