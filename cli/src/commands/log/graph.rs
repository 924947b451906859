//! Draws the branches of a history.

use savewright_model::{Timeline, Version};

/// Draws the versions after `since`, newest first, as a block of Markdown. A straight history needs
/// no picture.
pub fn draw(timeline: &Timeline, since: Version) -> Option<String> {
    let current = timeline.current().schema.version;
    if timeline.line(current).count() == timeline.releases().len() {
        return None;
    }
    // Each lane runs down to the version that it holds.
    let (mut lanes, mut rows) = (Vec::<Option<Version>>::new(), Vec::new());
    let shown = timeline.releases().iter().rev().filter(|own| own.schema.version.number() > since);
    for release in shown {
        let (version, above) = (release.schema.version, lanes.clone());
        let take = |lanes: &mut Vec<Option<Version>>, to| {
            let is_free =
                |at: &usize| lanes[*at].is_none() && above.get(*at).is_none_or(Option::is_none);
            let lane = (0..lanes.len()).find(is_free).unwrap_or(lanes.len());
            lanes.resize(lanes.len().max(lane + 1), None);
            lanes[lane] = Some(to);
            lane
        };
        let own = above.iter().position(|lane| *lane == Some(version));
        let own = own.unwrap_or_else(|| take(&mut lanes, version));
        let opened = Vec::from_iter(release.joins.iter().map(|join| take(&mut lanes, join.from)));
        let closed = Vec::from_iter((0..lanes.len()).filter(|at| lanes[*at] == Some(version)));
        let ends = || opened.iter().chain(&closed).copied();
        let (left, right) = (ends().min().unwrap_or(own), ends().max().unwrap_or(own));
        let cell = |lane: usize| {
            let mark = match (lane == left, lane == right) {
                _ if lane == own => '●',
                (is_left, is_right) if opened.contains(&lane) => {
                    if is_left {
                        '╭'
                    } else if is_right {
                        '╮'
                    } else {
                        '┬'
                    }
                }
                (_, is_right) if closed.contains(&lane) => {
                    if is_right {
                        '╯'
                    } else {
                        '┴'
                    }
                }
                _ if lanes[lane].is_some() => '│',
                _ if (left..right).contains(&lane) => '─',
                _ => ' ',
            };
            [mark, if (left..right).contains(&lane) { '─' } else { ' ' }]
        };
        let picture: String = (0..lanes.len()).flat_map(cell).collect();
        rows.push(format!("{:<5} {}\n", version.to_string(), picture.trim_end()));
        closed.iter().for_each(|lane| lanes[*lane] = None);
        lanes[own] = release.parent;
    }
    let name = &timeline.current().schema.root;
    Some(format!("## {name}: branches\n\n```text\n{}```\n", rows.concat()))
}
