//! The sounds that a rules file can name.

use crate::source::Node;

macro_rules! sounds {
    ($($sound:ident $name:literal)*) => {
        /// The recipe for what a kind sounds like at its work: a troop's blow, a defence's shot, a trap or a spell.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub enum Sound {
            $($sound),*
        }

        impl Sound {
            /// Each with its name in the rules.
            pub const ALL: &[(&str, Self)] = &[$(($name, Self::$sound)),*];
        }
    };
}

sounds! {
    Sword "sword" Punch "punch" Hammer "hammer" Dagger "dagger" Bow "bow" Fire "fire" Cannon "cannon" Mortar "mortar"
    Rocket "rocket" Zap "zap" Blast "blast" Spring "spring" Chime "chime" Thunder "thunder" Frost "frost" Roar "roar"
    Leap "leap" Horn "horn"
}

impl Sound {
    pub(super) fn read(node: Node) -> Option<Self> {
        node.choice(Self::ALL.iter().copied())
    }
}
