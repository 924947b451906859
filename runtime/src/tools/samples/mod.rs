//! Valid payloads for any schema: random ones for property tests, and the few that are golden.

mod choices;
mod draw;
mod scalar;
mod survey;
mod tour;

use savewright_model::{Schema, Type};

pub use choices::Choices;

use crate::payload::transcoder::{Transcoder, invalid};
use crate::{Error, Limits};
use draw::{Draw, Echo};
use survey::Survey;
use tour::Tour;

/// How many draws in a row may come to nothing before giving up.
const PATIENCE: usize = 8;

/// Makes canonical payloads of one schema's root.
pub struct Sampler<'a> {
    schema: &'a Schema,
    survey: Survey<'a>,
    transcoder: Transcoder,
    unknown_variants: bool,
    reaches_max_len: bool,
}

/// The payloads of one version's golden saves.
#[derive(Debug, PartialEq, Eq)]
pub struct Goldens {
    /// Between them they set every field and variant, and reach every bound. Then comes one
    /// that is as empty as a save can be and, if there are collections, one full of equal values.
    pub payloads: Vec<Vec<u8>>,
    /// The fields and variants for which that did not work, as in `Player.pet`.
    pub missed: Vec<String>,
}

impl<'a> Sampler<'a> {
    /// Makes a sampler for the schema's root.
    pub fn new(schema: &'a Schema) -> Self {
        let (survey, transcoder) = (Survey::of(&schema.types), Transcoder::of_root(schema));
        Self { schema, survey, transcoder, unknown_variants: true, reaches_max_len: false }
    }

    /// Has it put no unknown ID into an open enum.
    #[must_use]
    pub fn without_unknown_variants(self) -> Self {
        Self { unknown_variants: false, ..self }
    }

    /// Has it often fill a field to its `@max_len`, even where that makes a [sample](Self::sample)
    /// large.
    #[must_use]
    pub fn reaching_max_len(self) -> Self {
        Self { reaches_max_len: true, ..self }
    }

    /// Returns the payload that these choices lead to. Its refs have targets wherever they can.
    ///
    /// # Errors
    /// If no valid value was found, as when an array needs more keys than their type has.
    pub fn sample(&self, choices: &mut Choices) -> Result<Vec<u8>, Error> {
        let echo = if choices.one_in(3) { Echo::Often } else { Echo::Never };
        self.draw(choices, None, echo)
    }

    /// Returns the same payloads for the same schema, on every machine.
    ///
    /// # Errors
    /// As for [`Self::sample`].
    pub fn goldens(&self) -> Result<Goldens, Error> {
        let (mut tour, mut choices) = (Tour::of(self.schema), Choices::seeded(0));
        let emptiest = self.sample(&mut Choices::replay(Vec::new()))?;
        let (mut payloads, mut in_vain) = (Vec::new(), 0);
        while in_vain < PATIENCE && !tour.missed().is_empty() {
            let before = tour.progress();
            match self.draw(&mut choices, Some(&mut tour), Echo::Never) {
                Ok(payload) if tour.progress() > before => {
                    payloads.push(payload);
                    in_vain = 0;
                }
                _ => {
                    tour.go_back(before);
                    in_vain += 1;
                }
            }
        }
        payloads.push(emptiest);
        let missed = tour.missed();
        if self.has_collections() {
            payloads.extend(self.draw(&mut choices, Some(&mut tour), Echo::Always));
        }
        Ok(Goldens { payloads, missed })
    }

    fn has_collections(&self) -> bool {
        use Type::{Array, List, Map, Set};
        let types = self.schema.types.iter().flat_map(|(_, def)| def.held_types());
        types.flat_map(Type::walk).any(|ty| matches!(ty, List(_) | Set(_) | Map(..) | Array(..)))
    }

    fn draw(
        &self,
        choices: &mut Choices,
        mut tour: Option<&mut Tour<'a>>,
        echo: Echo,
    ) -> Result<Vec<u8>, Error> {
        let mut attempts = (0..PATIENCE).map(|attempt| attempt >= PATIENCE / 2);
        let drawn = attempts.find_map(|may_dangle| {
            Draw::root(self, choices, tour.as_deref_mut(), echo, may_dangle)
        });
        let drawn = drawn.ok_or_else(|| {
            let root = &self.schema.root;
            invalid(format!(
                "found no `{root}` that keeps its constraints and has under a million values"
            ))
        })?;
        let payload =
            drawn.to_payload(&self.transcoder).map_err(|error| error.into_error("a sample"))?;
        self.transcoder.canonical(&payload, &Limits::default(), None)
    }
}
