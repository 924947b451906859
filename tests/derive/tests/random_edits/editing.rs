//! What a developer does to types between two releases, with care or without.

use savewright::__tools::Choices;

use super::types::{DECLARATIONS, Declaration, Game, IDLE, Record, Shape, Type, below};

/// The game after edits to one or two declarations. Each gets a single edit: to swap two fields of a
/// tuple with no IDs, or to put one in another's place, leaves no trace in the source.
pub fn edited(old: &Game, choices: &mut Choices) -> Game {
    let mut game = old.clone();
    let mut owners = vec![below(choices, DECLARATIONS), below(choices, DECLARATIONS)];
    owners.truncate(1 + usize::from(owners[0] != owners[1] && choices.one_in(3)));
    for owner in owners {
        let mut declaration = game.declarations[owner].clone();
        match &mut declaration {
            Declaration::Struct(record) => edit_record(&mut game, owner, record, choices),
            Declaration::Enum(variants) => {
                let (at, other) = (below(choices, variants.len()), below(choices, variants.len()));
                match below(choices, 10) {
                    0 => variants.insert(at, game.variant(owner, 9, choices)),
                    1 => {
                        variants.insert(at, game.variant(owner, 0, choices));
                        variants.iter_mut().zip(0..).for_each(|(each, id)| each.id = id);
                    }
                    2 => variants.swap(at, other),
                    _ if variants[at].name == IDLE => variants[at].id = 9,
                    3 => _ = variants.remove(at),
                    4 => variants[at].name = game.name(),
                    _ => edit_record(&mut game, owner, &mut variants[at].record, choices),
                }
            }
        }
        game.declarations[owner] = declaration;
    }
    game
}

fn edit_record(game: &mut Game, owner: usize, record: &mut Record, choices: &mut Choices) {
    if record.shape == Shape::Tuple && choices.one_in(3) {
        record.shape = Shape::TupleWithIds;
    }
    let Record { shape, fields } = record;
    let (at, other) = (below(choices, fields.len()), below(choices, fields.len()));
    match below(choices, 12) {
        0..=4 => fields.insert(below(choices, fields.len() + 1), game.field(owner, 9, choices)),
        5 => _ = fields.remove(at),
        6 if *shape != Shape::Tuple => return fields.swap(at, other),
        7 if *shape == Shape::Named => fields[at].name = game.name(),
        8 if *shape == Shape::Named => {
            (fields[at].id, fields[other].id) = (fields[other].id, fields[at].id);
        }
        9 if !matches!(fields[at].ty, Type::Option(_)) => {
            (fields[at].ty, fields[at].initial) =
                (Type::Option(fields[at].ty.clone().into()), None);
        }
        10 if matches!(fields[at].ty, Type::Number(_)) => fields[at].initial = Some(7),
        _ => (fields[at].ty, fields[at].initial) = (Type::random(owner, choices), None),
    }
    if *shape == Shape::Named && choices.one_in(5) {
        fields.iter_mut().zip(1..).for_each(|(each, id)| each.id = id);
    }
}
