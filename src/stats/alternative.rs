//! The direction of a hypothesis test.

/// The side of the null value on which the alternative hypothesis lies.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Alternative {
    /// Above the null value.
    Greater,
    /// Below the null value.
    Less,
    /// On either side.
    TwoSided,
}

impl Alternative {
    /// The equivalent alternative after the parameter is negated.
    pub fn reversed(self) -> Self {
        match self {
            Self::Greater => Self::Less,
            Self::Less => Self::Greater,
            Self::TwoSided => Self::TwoSided,
        }
    }
}
