//! Seeded choices and text.

use std::ops::Range;

use fastrand::Rng;

const SEED: u64 = 1;
const WORDS: &str = "the a and of for with about from keep prefers asked decided remember always \
    never short answers weekly report customer project meeting deadline invoice draft review \
    context follow-up timezone metric units budget team launch feedback before after summary \
    contract renewal onboarding tone formal casual questions open café naïve Zürich 東京 привет 🙂";

pub struct Random {
    rng: Rng,
    words: Vec<&'static str>,
}

impl Random {
    pub fn new() -> Self {
        Self {
            rng: Rng::with_seed(SEED),
            words: WORDS.split(' ').collect(),
        }
    }

    pub fn number(&mut self, range: Range<usize>) -> usize {
        self.rng.usize(range)
    }

    /// True in this many of a hundred cases.
    pub fn percent(&mut self, share: usize) -> bool {
        self.number(0..100) < share
    }

    /// One of the words of `choices`.
    pub fn pick(&mut self, choices: &'static str) -> &'static str {
        self.pick_several(choices, 1..2).remove(0)
    }

    /// Different words of `choices`.
    pub fn pick_several(
        &mut self,
        choices: &'static str,
        count: Range<usize>,
    ) -> Vec<&'static str> {
        let count = self.number(count);
        let mut words: Vec<_> = choices.split(' ').collect();
        self.rng.shuffle(&mut words);
        words.truncate(count);
        words
    }

    /// An id as the API makes them, such as `user_01...`.
    pub fn id(&mut self, prefix: &str) -> String {
        let digits: String = (0..22).map(|_| self.rng.alphanumeric()).collect();
        format!("{prefix}_01{digits}")
    }

    pub fn sentence(&mut self, bytes: Range<usize>) -> String {
        let bytes = self.number(bytes);
        let mut text = String::new();
        while text.len() < bytes {
            text += self.words[self.rng.usize(..self.words.len())];
            text.push(if text.len() + 1 < bytes { ' ' } else { '.' });
        }
        text
    }

    /// Markdown, whose line breaks and quotes JSON has to escape.
    pub fn document(&mut self, bytes: usize) -> String {
        let mut text = String::new();
        while text.len() < bytes {
            let quote = if self.percent(17) { "\"" } else { "" };
            text += &format!("- {quote}{}{quote}\n", self.sentence(20..140));
        }
        text
    }
}
