//! Answers that an expression of the user's picks out of a text.

use std::ops::Range;

use regex::bytes::{Regex, RegexBuilder};

use super::line::CellKind;
use super::statements::truth_of;
use super::text::TextReader;
use crate::syntax::answer::{Answer, Claim, Flaw};
use crate::syntax::text;

/// Compiles an expression in which `^` and `$` match at every line, whatever its line end.
pub fn pattern(text: &str) -> Result<Regex, regex::Error> {
    RegexBuilder::new(text).multi_line(true).crlf(true).build()
}

/// Where one match of the user's expression, and each of its groups, stands in a text.
#[derive(Clone, Debug)]
pub struct Match {
    pub whole: Range<usize>,
    pub id: Option<Range<usize>>,
    count: Option<Range<usize>>,
    pub path: Option<Range<usize>>,
    unsolvable: Option<Range<usize>>,
    /// The first other group that took part.
    pub other: Option<Range<usize>>,
}

impl Match {
    pub fn all<'t>(pattern: &'t Regex, text: &'t [u8]) -> impl Iterator<Item = Match> + 't {
        pattern.captures_iter(text).map(|found| {
            let named = |name| found.name(name).map(|group| group.range());
            let mut groups = pattern.capture_names().zip(found.iter()).skip(1);
            Match {
                whole: found.get_match().range(),
                id: named("id"),
                count: named("count"),
                path: named("path"),
                unsolvable: named("unsolvable"),
                other: groups
                    .find_map(|(name, group)| Some(group.filter(|_| name != Some("id"))?.range())),
            }
        })
    }

    /// Returns what the match claims. All of its groups must hold, and `on_part` gets the text of each.
    pub fn read(
        &self,
        text: &[u8],
        expect: CellKind,
        reader: &mut TextReader<'_>,
        mut on_part: impl FnMut(&[u8]),
    ) -> Answer {
        let group =
            |range: &Option<Range<usize>>| range.clone().map(|range| text::trim(&text[range]));
        let (count, path) =
            (group(&self.count).filter(|count| !count.is_empty()), group(&self.path));
        let flag =
            group(&self.unsolvable).filter(|flag| !flag.is_empty() || count.or(path).is_none());
        let is_named = count.or(path).or(flag).is_some();
        let plain = group(&self.other).unwrap_or(text::trim(&text[self.whole.clone()]));
        let mut answer = Answer::default();
        for (part, kind) in [
            (count, CellKind::Counts),
            (path, CellKind::Paths),
            ((!is_named).then_some(plain), expect),
        ] {
            let Some(part) = part else { continue };
            let mut read =
                reader.answer(part, if part.is_empty() { CellKind::Paths } else { kind });
            let is_other_kind = match kind {
                CellKind::Counts => read.claims.is_empty(),
                CellKind::Paths => {
                    read.paths().is_empty() && read.shown.is_empty() && !read.says_unsolvable()
                }
            };
            if is_named && is_other_kind {
                read.flaw = Some(Flaw::NotAnAnswer);
            }
            answer.merge(&read);
            on_part(part);
        }
        if let Some(flag) = flag {
            add_flag(truth_of(flag) == Some(false) || flag == b"0", &mut answer);
            on_part(flag);
        }
        answer.excuse_missing_value();
        // The user has declared this format, so nothing in it is inferred.
        answer.is_inferred = false;
        reader.wordings.clear();
        answer
    }
}

/// Adds what a flag says of a board's solvability.
pub fn add_flag(is_solvable: bool, answer: &mut Answer) {
    if is_solvable {
        answer.says_solvable = true;
    } else {
        answer.claims.push(Claim::Unsolvable);
    }
}
