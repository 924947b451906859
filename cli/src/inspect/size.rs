//! Adds up a payload's bytes by field, over all the elements that have that field.

use savewright::__tools::{Fields, RawValue, Shape};

use super::{Segment, path};

/// What one field of the schema takes, at one place in it.
#[derive(Default)]
pub struct Usage<'a> {
    /// The field's name, or the variant's.
    pub name: &'a str,
    /// Its size, with tags and lengths.
    pub bytes: usize,
    /// How many elements or entries it holds, or else how often it occurs.
    pub count: usize,
    /// How many levels of elements lie between it and its parts.
    pub levels: usize,
    /// Its largest element, with the path to it.
    pub largest: Option<(usize, Vec<Segment<'a>>)>,
    pub parts: Vec<Usage<'a>>,
}

impl<'a> Usage<'a> {
    pub fn of(root: RawValue<'a>) -> Self {
        let mut usage = Self { bytes: root.bytes().len(), ..Self::default() };
        usage.add(root, 0, &mut Vec::new());
        usage
    }

    /// Returns the element that takes much more than its share, if one does.
    pub fn outlier(&self) -> Option<(usize, String)> {
        let (bytes, steps) = self.largest.as_ref()?;
        let stands_out =
            *bytes >= self.bytes / 10 && *bytes >= 2 * (self.bytes / self.count.max(1));
        stands_out.then(|| (*bytes, path(steps)))
    }

    fn part(&mut self, name: &'a str, guess: usize) -> &mut Self {
        let is_it = |part: &Self| part.name == name;
        let found = self.parts.get(guess).filter(|part| is_it(part)).map(|_| guess);
        let index = found.or_else(|| self.parts.iter().position(is_it)).unwrap_or_else(|| {
            self.parts.push(Self { name, ..Self::default() });
            self.parts.len() - 1
        });
        &mut self.parts[index]
    }

    fn add(&mut self, value: RawValue<'a>, level: usize, steps: &mut Vec<Segment<'a>>) {
        match value.shape() {
            Shape::None => return,
            Shape::List(items) | Shape::Set(items) => {
                for (index, item) in items.enumerate() {
                    self.element(Segment::to_element(item, index), item, level + 1, steps);
                }
                return;
            }
            Shape::Map(entries) => {
                return entries.for_each(|(key, value)| {
                    self.element(Segment::Entry(key), value, level + 1, steps)
                });
            }
            Shape::Scalar(_) => {}
            Shape::Struct(fields) => self.fields(fields, steps),
            Shape::Variant { name, fields, .. } if fields.clone().next().is_some() => {
                let variant = self.part(name, 0);
                variant.bytes += value.bytes().len();
                steps.push(Segment::Name(name));
                match fields.only() {
                    Some(only) => variant.add(only.value, 0, steps),
                    None => {
                        variant.count += 1;
                        variant.fields(fields, steps);
                    }
                }
                steps.pop();
            }
            Shape::Variant { .. } => {}
        }
        self.count += usize::from(level == 0);
    }

    fn element(
        &mut self,
        step: Segment<'a>,
        value: RawValue<'a>,
        level: usize,
        steps: &mut Vec<Segment<'a>>,
    ) {
        steps.push(step);
        self.levels = self.levels.max(level);
        if level == 1 {
            self.count += 1;
            if self.largest.as_ref().is_none_or(|(most, _)| value.bytes().len() > *most) {
                self.largest = Some((value.bytes().len(), steps.clone()));
            }
        }
        self.add(value, level, steps);
        steps.pop();
    }

    fn fields(&mut self, fields: Fields<'a>, steps: &mut Vec<Segment<'a>>) {
        for (index, field) in fields.enumerate() {
            let part = self.part(field.name, index);
            if !field.records.is_empty() {
                part.bytes += field.records.len();
                steps.push(Segment::Name(field.name));
                part.add(field.value, 0, steps);
                steps.pop();
            }
        }
    }
}
