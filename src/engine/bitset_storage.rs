//! The words of a bitset. A sparse bitset stores its set bits, and builds its words on first use.
//!
//! On 2048×2048 the words of one set take half a megabyte, however few cells it has. An explanation
//! holds two sets for each digit, and most are sparse and are only iterated over.

use std::{
    hash::{Hash, Hasher},
    ops::{Deref, DerefMut},
    sync::OnceLock,
};

/// Either variant dereferences to the words, and is compared and hashed by them.
#[derive(Clone, Debug)]
pub(super) enum BitsetStorage {
    Dense(Vec<u64>),
    Sparse(Box<SparseBitset>),
}

#[derive(Clone, Debug)]
pub(super) struct SparseBitset {
    /// The indices of the set bits, in strictly ascending order.
    pub indices: Vec<u32>,
    word_count: usize,
    words: OnceLock<Vec<u64>>,
}

impl SparseBitset {
    fn build_words(&self) -> Vec<u64> {
        let mut words = vec![0; self.word_count];
        for &index in &self.indices {
            words[index as usize / 64] |= 1 << (index % 64);
        }
        words
    }
}

impl BitsetStorage {
    /// `indices` must be strictly ascending and below `64 * word_count`.
    pub fn from_indices(indices: Vec<u32>, word_count: usize) -> Self {
        Self::Sparse(Box::new(SparseBitset {
            indices,
            word_count,
            words: OnceLock::new(),
        }))
    }
}

impl Deref for BitsetStorage {
    type Target = [u64];

    #[inline]
    fn deref(&self) -> &[u64] {
        match self {
            Self::Dense(words) => words,
            Self::Sparse(sparse) => sparse.words.get_or_init(|| sparse.build_words()),
        }
    }
}

impl DerefMut for BitsetStorage {
    /// Converts a sparse bitset to a dense one, since a write would invalidate its indices.
    #[inline]
    fn deref_mut(&mut self) -> &mut [u64] {
        if let Self::Sparse(sparse) = self {
            *self = Self::Dense(sparse.build_words());
        }
        match self {
            Self::Dense(words) => words,
            Self::Sparse(_) => unreachable!("a sparse bitset was just converted"),
        }
    }
}

impl PartialEq for BitsetStorage {
    fn eq(&self, other: &Self) -> bool {
        **self == **other
    }
}

impl Eq for BitsetStorage {}

impl Hash for BitsetStorage {
    fn hash<H: Hasher>(&self, state: &mut H) {
        (**self).hash(state);
    }
}
