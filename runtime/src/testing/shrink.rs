//! Makes a failing sample as simple as it can be, by editing the choices that led to it.

use crate::tools::samples::Choices;

/// Enough for the samples that one seed gives, and an end to it for a test that is not repeatable.
const MAX_ATTEMPTS: usize = 20_000;
const MAX_RUN: usize = 8;

/// Returns the simplest record found from `record` on which `fails` still holds.
pub(super) fn shrink(record: Vec<u64>, fails: impl FnMut(&mut Choices) -> bool) -> Vec<u64> {
    let mut search = Search { best: record, fails, attempts: 0 };
    loop {
        let before = search.best.clone();
        search.cut_blocks();
        search.lower_each();
        search.cut_elements();
        if search.best == before {
            return search.best;
        }
    }
}

struct Search<F> {
    best: Vec<u64>,
    fails: F,
    attempts: usize,
}

impl<F: FnMut(&mut Choices) -> bool> Search<F> {
    /// Keeps the edited record if it still fails, and is shorter or else lower.
    fn attempt(&mut self, edit: impl FnOnce(&mut Vec<u64>)) -> bool {
        let mut record = self.best.clone();
        edit(&mut record);
        if record == self.best || self.attempts == MAX_ATTEMPTS {
            return false;
        }
        self.attempts += 1;
        let mut choices = Choices::replay(record);
        let fails = (self.fails)(&mut choices);
        let used = choices.record();
        let is_better = fails && (used.len(), used) < (self.best.len(), &self.best);
        if is_better {
            self.best = used.to_vec();
        }
        is_better
    }

    /// Deletes or zeroes halves, then quarters, and so on.
    fn cut_blocks(&mut self) {
        let mut size = self.best.len();
        while size > 0 {
            let mut start = 0;
            while start < self.best.len() {
                let block = start..(start + size).min(self.best.len());
                if !self.attempt(|record| drop(record.drain(block.clone()))) {
                    self.attempt(|record| record[block].fill(0));
                    start += size;
                }
            }
            size /= 2;
        }
    }

    fn lower_each(&mut self) {
        let mut index = 0;
        while index < self.best.len() {
            let mut too_low = 0;
            while let Some(&value) = self.best.get(index).filter(|value| **value > too_low + 1) {
                let middle = too_low.midpoint(value);
                if !self.attempt(|record| record[index] = middle) {
                    too_low = middle;
                }
            }
            index += 1;
        }
    }

    /// Lowers a count together with the choices after it, so that what follows keeps its meaning.
    fn cut_elements(&mut self) {
        let mut index = 0;
        while index < self.best.len() {
            let value = self.best[index];
            let counts = if value == 0 { vec![] } else { vec![0, value - 1] };
            let mut edits = counts.iter().flat_map(|count| (1..=MAX_RUN).map(|run| (*count, run)));
            let is_cut = edits.any(|(count, run)| {
                self.attempt(|record| {
                    record[index] = count;
                    record.drain(index + 1..(index + 1 + run).min(record.len()));
                })
            });
            index += usize::from(!is_cut);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn list(choices: &mut Choices) -> Vec<u64> {
        (0..choices.up_to(40)).map(|_| choices.up_to(1000)).collect()
    }

    #[test]
    fn a_list_shrinks_to_the_least_element_that_fails() {
        let fails = |choices: &mut Choices| list(choices).iter().any(|number| *number >= 700);
        let failing = (0..20).map(Choices::seeded).filter_map(|mut c| fails(&mut c).then_some(c));
        let shrunk = failing.map(|choices| shrink(choices.record().to_vec(), fails));
        let lists: Vec<_> = shrunk.map(|record| list(&mut Choices::replay(record))).collect();
        assert!(lists.len() > 10 && lists.iter().all(|list| *list == [700]), "{lists:?}");
    }
}
