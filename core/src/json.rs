//! Reads our own types from JSON, and names the field that does not fit.
//!
//! `serde_json` would compile a parser into the reader of each type, and a second reader that takes it as a list.
//! Across the facade's types that is a tenth of the download, so here it only parses, and the types read its tree.

use serde::{
    Deserialize,
    de::{self, DeserializeOwned, DeserializeSeed, Error as _, Visitor, value::StrDeserializer},
    forward_to_deserialize_any,
};
use serde_json::{Error, Map, Result, Value};

pub fn read<T: DeserializeOwned>(text: &str) -> Result<T> {
    T::deserialize(&Field { name: "", value: &serde_json::from_str(text)? })
}

/// For a flattened field. serde would otherwise compile two more readers for each type within it.
pub(crate) fn flattened<'de, D: de::Deserializer<'de>, T: DeserializeOwned>(
    members: D,
) -> std::result::Result<T, D::Error> {
    T::deserialize(&Field { name: "", value: &Value::deserialize(members)? }).map_err(D::Error::custom)
}

struct Field<'a> {
    name: &'a str,
    value: &'a Value,
}

impl<'a> Field<'a> {
    fn unfit(&self, expected: &str) -> Error {
        let name = if self.name.is_empty() { "it".to_owned() } else { format!("`{}`", self.name) };
        Error::custom(format!("{name} must be {expected}"))
    }

    fn members(&self) -> Result<Members<'a>> {
        let members = self.value.as_object().map(Map::iter).ok_or_else(|| self.unfit("an object"))?;
        Ok(Members { members, current: Field { ..*self } })
    }

    fn items(&self) -> Result<Items<'a>> {
        let items = self.value.as_array().ok_or_else(|| self.unfit("a list"))?;
        Ok(Items { items: items.iter(), name: self.name })
    }

    fn variant(&self) -> Result<Self> {
        match self.value {
            Value::String(name) => Some(Self { name, value: &Value::Null }),
            Value::Object(members) if members.len() == 1 => {
                members.iter().next().map(|(name, value)| Self { name, value })
            }
            _ => None,
        }
        .ok_or_else(|| self.unfit("the name of a choice"))
    }

    fn whole_number<T: TryFrom<i128>>(&self) -> Result<T> {
        let number = self.value.as_number().and_then(serde_json::Number::as_i128);
        number.ok_or_else(|| self.unfit("a whole number"))?.try_into().map_err(|_| self.unfit("within its range"))
    }
}

macro_rules! whole_numbers {
    ($($deserialize:ident $visit:ident)*) => {$(
        fn $deserialize<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
            visitor.$visit(self.whole_number()?)
        }
    )*};
}

impl<'de> de::Deserializer<'de> for &Field<'de> {
    type Error = Error;

    forward_to_deserialize_any!(i8 i16 u8 f32 char bytes byte_buf unit unit_struct tuple_struct identifier);
    whole_numbers!(deserialize_i32 visit_i32 deserialize_i64 visit_i64);
    whole_numbers!(deserialize_u16 visit_u16 deserialize_u32 visit_u32 deserialize_u64 visit_u64);

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        self.value.deserialize_any(visitor)
    }

    fn deserialize_ignored_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        visitor.visit_unit()
    }

    fn deserialize_bool<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        visitor.visit_bool(self.value.as_bool().ok_or_else(|| self.unfit("true or false"))?)
    }

    fn deserialize_f64<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        visitor.visit_f64(self.value.as_f64().ok_or_else(|| self.unfit("a number"))?)
    }

    fn deserialize_str<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        visitor.visit_str(self.value.as_str().ok_or_else(|| self.unfit("text"))?)
    }

    fn deserialize_string<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        self.deserialize_str(visitor)
    }

    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        if self.value.is_null() { visitor.visit_none() } else { visitor.visit_some(self) }
    }

    fn deserialize_newtype_struct<V: Visitor<'de>>(self, _: &str, visitor: V) -> Result<V::Value> {
        visitor.visit_newtype_struct(self)
    }

    fn deserialize_seq<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        visitor.visit_seq(&mut self.items()?)
    }

    fn deserialize_tuple<V: Visitor<'de>>(self, length: usize, visitor: V) -> Result<V::Value> {
        match self.value {
            Value::Array(items) if items.len() == length => self.deserialize_seq(visitor),
            _ => Err(self.unfit(&format!("a list of {length}"))),
        }
    }

    fn deserialize_map<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        visitor.visit_map(&mut self.members()?)
    }

    fn deserialize_struct<V: Visitor<'de>>(self, _: &str, _: &[&str], visitor: V) -> Result<V::Value> {
        self.deserialize_map(visitor)
    }

    fn deserialize_enum<V: Visitor<'de>>(self, _: &str, _: &[&str], visitor: V) -> Result<V::Value> {
        visitor.visit_enum(&self.variant()?)
    }
}

impl<'de> de::EnumAccess<'de> for &Field<'de> {
    type Error = Error;
    type Variant = Self;

    fn variant_seed<S: DeserializeSeed<'de>>(self, seed: S) -> Result<(S::Value, Self)> {
        Ok((seed.deserialize(StrDeserializer::<Error>::new(self.name))?, self))
    }
}

impl<'de> de::VariantAccess<'de> for &Field<'de> {
    type Error = Error;

    fn unit_variant(self) -> Result<()> {
        self.value.as_null().ok_or_else(|| self.unfit("given by its name alone"))
    }

    fn newtype_variant_seed<S: DeserializeSeed<'de>>(self, seed: S) -> Result<S::Value> {
        seed.deserialize(self)
    }

    fn tuple_variant<V: Visitor<'de>>(self, length: usize, visitor: V) -> Result<V::Value> {
        de::Deserializer::deserialize_tuple(self, length, visitor)
    }

    fn struct_variant<V: Visitor<'de>>(self, _: &[&str], visitor: V) -> Result<V::Value> {
        de::Deserializer::deserialize_map(self, visitor)
    }
}

struct Members<'a> {
    members: serde_json::map::Iter<'a>,
    current: Field<'a>,
}

impl<'a> Members<'a> {
    fn advance(&mut self) -> Option<&'a str> {
        let (name, value) = self.members.next()?;
        self.current = Field { name, value };
        Some(name)
    }
}

impl<'de> de::MapAccess<'de> for Members<'de> {
    type Error = Error;

    fn next_key_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<Option<S::Value>> {
        self.advance().map(|name| seed.deserialize(StrDeserializer::new(name))).transpose()
    }

    fn next_value_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<S::Value> {
        seed.deserialize(&self.current)
    }
}

struct Items<'a> {
    items: std::slice::Iter<'a, Value>,
    name: &'a str,
}

impl<'de> de::SeqAccess<'de> for Items<'de> {
    type Error = Error;

    fn next_element_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<Option<S::Value>> {
        self.items.next().map(|value| seed.deserialize(&Field { name: self.name, value })).transpose()
    }
}
