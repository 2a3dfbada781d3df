use crate::syntax::answer::Answer;
use crate::syntax::text::PackedTexts;

/// Longer texts are cut, since a spreadsheet's cell holds no more.
const MAX_WRITTEN: usize = 32_000;

/// One answer, with what a report shows of it.
#[derive(Clone, Debug, Default)]
pub struct SubmittedAnswer {
    pub answer: Answer,
    /// The answer as the file has it.
    pub written: Vec<u8>,
    /// The key or the board by which the answer names its board, as written.
    pub label: Vec<u8>,
    /// The board that it names could not be read.
    pub names_damaged_board: bool,
    /// The texts of its row's columns that go into the report.
    pub kept: PackedTexts,
}

impl SubmittedAnswer {
    #[inline]
    pub fn clear(&mut self) {
        self.answer.clear();
        self.written.clear();
        self.label.clear();
        self.names_damaged_board = false;
        self.kept.clear();
    }

    /// Adds a line or a cell to the answer as written.
    #[inline]
    pub fn add_written(&mut self, text: &[u8]) {
        if !self.written.is_empty() && !text.is_empty() {
            self.written.push(b' ');
        }
        let room = MAX_WRITTEN.saturating_sub(self.written.len());
        self.written.extend_from_slice(&text[..text.len().min(room)]);
        self.written.truncate(MAX_WRITTEN);
    }
}
