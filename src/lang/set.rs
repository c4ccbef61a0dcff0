//! Sets of the rows of a table, each as wide as its table needs.

/// Declares a set of the variants of an enum that has the list `ALL`.
macro_rules! set_of {
    ($(#[$meta:meta])* pub struct $set:ident($member:ident);) => {
        $(#[$meta])*
        #[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
        pub struct $set([u64; $set::WORDS]);

        #[allow(dead_code, reason = "not every set is used in every way")]
        impl $set {
            const WORDS: usize = $member::ALL.len().div_ceil(64);

            /// The empty set.
            pub const NONE: $set = $set([0; Self::WORDS]);

            /// The set of just these.
            pub const fn of(mut members: &[$member]) -> $set {
                let mut set = Self::NONE;
                while let [first, rest @ ..] = members {
                    set.insert(*first);
                    members = rest;
                }
                set
            }

            /// Adds `member`.
            #[inline]
            pub const fn insert(&mut self, member: $member) {
                self.0[member as usize / 64] |= 1 << (member as usize % 64);
            }

            /// Whether `member` is in the set.
            #[inline]
            pub fn contains(self, member: $member) -> bool {
                self.0.get(member as usize / 64).is_some_and(|word| word & 1 << (member as usize % 64) != 0)
            }

            /// Whether the set is empty.
            #[inline]
            pub fn is_empty(self) -> bool {
                self == Self::NONE
            }

            /// The members, in the order of their table.
            pub fn iter(self) -> impl Iterator<Item = $member> + Clone {
                let mut words = self.0;
                std::iter::from_fn(move || {
                    let (position, word) = words.iter_mut().enumerate().find(|(_, word)| **word != 0)?;
                    let bit = word.trailing_zeros() as usize;
                    *word &= *word - 1;
                    Some($member::ALL[position * 64 + bit])
                })
            }

            #[inline]
            fn combine(mut self, other: $set, operation: impl Fn(u64, u64) -> u64) -> $set {
                for (own, other) in self.0.iter_mut().zip(other.0) {
                    *own = operation(*own, other);
                }
                self
            }
        }

        impl From<$member> for $set {
            fn from(member: $member) -> $set {
                $set::of(&[member])
            }
        }

        impl FromIterator<$member> for $set {
            fn from_iter<I: IntoIterator<Item = $member>>(members: I) -> $set {
                let mut set = $set::NONE;
                members.into_iter().for_each(|member| set.insert(member));
                set
            }
        }

        impl std::ops::BitOr for $set {
            type Output = $set;
            #[inline]
            fn bitor(self, other: $set) -> $set {
                self.combine(other, |own, other| own | other)
            }
        }

        impl std::ops::BitOrAssign for $set {
            #[inline]
            fn bitor_assign(&mut self, other: $set) {
                *self = *self | other;
            }
        }

        impl std::ops::BitAnd for $set {
            type Output = $set;
            #[inline]
            fn bitand(self, other: $set) -> $set {
                self.combine(other, |own, other| own & other)
            }
        }

        impl std::ops::Sub for $set {
            type Output = $set;
            #[inline]
            fn sub(self, other: $set) -> $set {
                self.combine(other, |own, other| own & !other)
            }
        }

        impl std::fmt::Debug for $set {
            fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
                formatter.debug_set().entries(self.iter()).finish()
            }
        }
    };
}
pub(super) use set_of;
