//! A step in the form that generated code embeds.

use super::{Action, Step};
use crate::descriptor::{Input, Output};
use crate::{DescriptorError, Member, Place};

impl Step {
    pub(crate) fn write(&self, out: &mut Output) {
        out.list(self.renamed_types.iter(), |out, (old, new)| {
            out.text(old);
            out.text(new);
        });
        out.list(self.renumbered.iter(), |out, (old, new)| {
            write_place(out, old);
            write_place(out, &Place::new("", *new));
        });
        out.list(self.actions.iter(), write_action);
    }

    pub(crate) fn read(input: &mut Input<'_>) -> Result<Self, DescriptorError> {
        let renamed_types = input.list(|input| Ok((input.text()?, input.text()?)))?;
        let renumbered = input.list(|input| Ok((read_place(input)?, read_place(input)?.member)))?;
        Ok(Self {
            renamed_types: renamed_types.into_iter().collect(),
            renumbered: renumbered.into_iter().collect(),
            actions: input.list(read_action)?,
        })
    }
}

fn write_action(out: &mut Output, action: &Action) {
    let code: u8 = match action {
        Action::Drop(_) => 0,
        Action::Move { .. } => 1,
        Action::Custom(_) => 2,
        Action::Convert(_) => 3,
        Action::Replace { .. } => 4,
        Action::Clamp(_) => 5,
        Action::Fill(..) => 6,
        Action::Adapt(_) => 7,
        Action::Prune(_) => 8,
    };
    out.number(code);
    out.list(action.places().iter(), write_place);
    match action {
        Action::Move { to, .. } => out.list(to.iter(), write_place),
        Action::Replace { to, .. } => write_place(out, to),
        Action::Fill(_, literal) => out.literal(literal),
        _ => {}
    }
}

fn read_action(input: &mut Input<'_>) -> Result<Action, DescriptorError> {
    let (code, places) = (input.number::<u8>()?, input.list(read_place)?);
    Ok(match (code, places.first().cloned()) {
        (0, Some(place)) => Action::Drop(place),
        (1, Some(_)) => Action::Move { from: places, to: input.list(read_place)? },
        (2, Some(place)) => Action::Custom(place),
        (3, Some(place)) => Action::Convert(place),
        (4, Some(from)) => Action::Replace { from, to: read_place(input)? },
        (5, Some(place)) => Action::Clamp(place),
        (6, Some(place)) => Action::Fill(place, input.literal(0)?),
        (7, Some(place)) => Action::Adapt(place),
        (8, Some(place)) => Action::Prune(place),
        _ => return Err(DescriptorError::new("it has an unknown kind of rule")),
    })
}

fn write_place(out: &mut Output, place: &Place) {
    let (code, variant, id): (u8, _, _) = match place.member {
        Member::Whole => (0, 0, 0),
        Member::Field(id) => (1, 0, id),
        Member::Variant(variant) => (2, variant, 0),
        Member::VariantField(variant, id) => (3, variant, id),
        Member::Other => (4, 0, 0),
        Member::Flag(id) => (5, 0, id),
    };
    out.text(&place.type_name);
    out.number(code);
    out.signed(variant);
    out.number(id);
}

fn read_place(input: &mut Input<'_>) -> Result<Place, DescriptorError> {
    let type_name = input.text()?;
    let member = match (input.number::<u8>()?, input.signed()?, input.number()?) {
        (0, ..) => Member::Whole,
        (1, _, id) => Member::Field(id),
        (2, variant, _) => Member::Variant(variant),
        (3, variant, id) => Member::VariantField(variant, id),
        (4, ..) => Member::Other,
        (5, _, id) => Member::Flag(id),
        _ => return Err(DescriptorError::new("a rule names an unknown kind of member")),
    };
    Ok(Place { type_name, member })
}
