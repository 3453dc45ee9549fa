//! The macros that make a Rust type and its description from one declaration.

/// Declares a struct, its defaults and its [`Description`](crate::Description).
///
/// Doc comments become tooltips, and `inner_angle` is `innerAngle` in a file. The struct can itself
/// be a field of another, as a group. After `range` may come, in this order, `#[label("Kind")]`,
/// `#[unit("m")]`, `#[when("light" = "point" | "spot")]` and `#[takes(Texture, Model)]`, which
/// shape the field's row. An input that takes a value is written `setOn: boolean`, or with `number`
/// or `color`. `marker { "selection", Region }` also gives its marker a [`Volume`](crate::Volume).
///
/// ```text
/// component! {
///     /// Fires `onTimer` a while after it is started.
///     "dh.timer" => pub struct Timer {
///         /// Seconds from start to fire.
///         #[range(0.0..)]
///         delay: f32 = 1.0,
///     }
///     inputs { start, cancel }
///     outputs { onTimer }
///     marker { "timer" }
/// }
/// ```
#[macro_export]
macro_rules! component {
    (
        $(#[doc = $doc:literal])*
        $kind:literal => $visibility:vis struct $name:ident {
            $(
                $(#[doc = $field_doc:literal])*
                $(#[range($range:expr)])?
                $(#[label($label:literal)])?
                $(#[unit($unit:literal)])?
                $(#[when($decider:literal = $($decided:literal)|+)])?
                $(#[takes($($taken:ident),+)])?
                $field:ident: $type:ty = $default:expr
            ),* $(,)?
        }
        $(inputs { $($input:ident $(: $argument:ident)?),* $(,)? })?
        $(outputs { $($output:ident),* $(,)? })?
        $(marker { $icon:literal $(, $volume:ident)? })?
    ) => {
        $(#[doc = $doc])*
        #[derive(Clone, Debug, PartialEq)]
        $visibility struct $name {
            $($(#[doc = $field_doc])* $visibility $field: $type,)*
        }

        impl Default for $name {
            fn default() -> Self {
                Self { $($field: $default,)* }
            }
        }

        #[allow(unused_variables, reason = "a component may have no fields")]
        impl $crate::Described for $name {
            const KIND: &'static str = $kind;

            fn description() -> $crate::Description {
                let defaults = Self::default();
                $crate::Description {
                    kind: $kind.into(),
                    label: $crate::expansion::title($kind),
                    doc: $crate::expansion::doc(&[$($doc),*]),
                    fields: vec![$($crate::expansion::taking(&[$($($crate::AssetKind::$taken),+)?], $crate::expansion::field(
                        stringify!($field),
                        &[$($field_doc),*],
                        &[$($crate::NumberRange::new($range))?],
                        &defaults.$field,
                        &[$($label)?],
                        &[$($unit)?],
                        &[$(($decider, vec![$($decided.into()),+]))?],
                    ))),*],
                    inputs: vec![$($(concat!(stringify!($input) $(, ":", stringify!($argument))?).into()),*)?],
                    outputs: vec![$($(stringify!($output).into()),*)?],
                    marker: $crate::expansion::marker(&[$($icon)?], &[$($($crate::Volume::$volume)?)?]),
                }
            }

            fn from_fields(fields: &$crate::Fields) -> Self {
                Self {
                    $($field: match $crate::expansion::read(fields, stringify!($field)) {
                        Some(stated) => stated,
                        None => $default,
                    },)*
                }
            }

            fn to_fields(&self) -> $crate::Fields {
                let defaults = Self::default();
                $crate::expansion::stated(&[$(
                    $crate::expansion::write(stringify!($field), &self.$field, &defaults.$field)
                ),*])
            }
        }

        impl $crate::FieldType for $name {
            fn kind(_: $crate::NumberRange) -> $crate::FieldKind {
                $crate::FieldKind::Group(<Self as $crate::Described>::description().fields)
            }

            fn from_value(value: &$crate::Value) -> Option<Self> {
                value.as_object().map(<Self as $crate::Described>::from_fields)
            }

            fn to_value(&self) -> $crate::Value {
                $crate::Value::Object($crate::Described::to_fields(self))
            }
        }
    };
}

/// Declares an enum that a field states as one of some words.
#[macro_export]
macro_rules! choice {
    (
        $(#[$attribute:meta])*
        $visibility:vis enum $name:ident {
            $($(#[$variant_attribute:meta])* $variant:ident = $word:literal),+ $(,)?
        }
    ) => {
        $(#[$attribute])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        $visibility enum $name {
            $($(#[$variant_attribute])* $variant,)+
        }

        impl $crate::FieldType for $name {
            fn kind(_: $crate::NumberRange) -> $crate::FieldKind {
                $crate::FieldKind::Choice(vec![$($word.into()),+])
            }

            fn from_value(value: &$crate::Value) -> Option<Self> {
                match value.as_str()? {
                    $($word => Some(Self::$variant),)+
                    _ => None,
                }
            }

            fn to_value(&self) -> $crate::Value {
                match self {
                    $(Self::$variant => $word.into(),)+
                }
            }
        }
    };
}

/// What the expansion of [`component!`] calls.
pub mod expansion {
    use crate::{
        AssetKind, FieldDescription, FieldType, Fields, Hints, Marker, NumberRange, Value,
    };

    /// Joins the lines of a doc comment.
    pub fn doc(lines: &[&str]) -> String {
        lines.concat().trim().to_owned()
    }

    /// `dh.spawnPoint` gives "Spawn Point".
    pub fn title(key: &str) -> String {
        let name = key.rsplit_once('.').map_or(key, |(_, name)| name);
        let mut title = String::new();
        for letter in name.chars() {
            match (title.is_empty(), letter.is_uppercase()) {
                (true, _) => title.extend(letter.to_uppercase()),
                (false, true) => title.extend([' ', letter]),
                (false, false) => title.push(letter),
            }
        }
        title
    }

    /// The marker with the icon that is named, if one is.
    pub fn marker(icon: &[&str], volume: &[crate::Volume]) -> Option<Marker> {
        icon.first().map(|&icon| Marker {
            icon: icon.into(),
            color: None,
            volume: volume.first().cloned(),
        })
    }

    /// Describes one field.
    pub fn field<Type: FieldType>(
        name: &str,
        lines: &[&str],
        range: &[NumberRange],
        default: &Type,
        label: &[&str],
        unit: &[&str],
        when: &[(&str, Vec<Value>)],
    ) -> FieldDescription {
        let key: String = camel_case(name).collect();
        FieldDescription {
            label: (label.first()).map_or_else(|| title(&key), |&label| label.into()),
            key: key.into(),
            doc: doc(lines),
            kind: Type::kind(range.first().copied().unwrap_or_default()),
            default: default.to_value(),
            hints: Hints {
                unit: unit.first().map(|&unit| unit.into()),
                when: (when.first()).map(|(key, values)| ((*key).into(), values.clone())),
                takes: Vec::new(),
            },
        }
    }

    /// Says which kinds of asset a field takes.
    pub fn taking(kinds: &[AssetKind], mut field: FieldDescription) -> FieldDescription {
        field.hints.takes = kinds.to_vec();
        field
    }

    /// Reads one field, if it is stated.
    pub fn read<Type: FieldType>(fields: &Fields, name: &str) -> Option<Type> {
        let mut members = fields.iter();
        let (_, value) = members.find(|(key, _)| key.chars().eq(camel_case(name)))?;
        Type::from_value(value)
    }

    /// Writes one field, unless it has its default.
    pub fn write<Type: FieldType + PartialEq>(
        name: &str,
        value: &Type,
        default: &Type,
    ) -> Option<(String, Value)> {
        (value != default).then(|| (camel_case(name).collect(), value.to_value()))
    }

    /// Gathers the fields that were written.
    pub fn stated(members: &[Option<(String, Value)>]) -> Fields {
        members.iter().flatten().cloned().collect()
    }

    fn camel_case(name: &str) -> impl Iterator<Item = char> {
        let previous = std::iter::once(' ').chain(name.chars());
        previous.zip(name.chars()).filter_map(|pair| match pair {
            (_, '_') => None,
            ('_', letter) => Some(letter.to_ascii_uppercase()),
            (_, letter) => Some(letter),
        })
    }
}
