//! Types on one line, as a dependent would write them. Syntax that the templates do not use is printed as tokens.

use quote::ToTokens;
use syn::{GenericArgument, Path, PathArguments, PathSegment, Type, TypeParamBound};

pub fn type_text(ty: &Type) -> String {
    match ty {
        Type::Path(ty) if ty.qself.is_none() => path_text(&ty.path),
        Type::Reference(ty) if ty.mutability.is_none() => format!("&{}", type_text(&ty.elem)),
        Type::Slice(ty) => format!("[{}]", type_text(&ty.elem)),
        Type::Tuple(ty) => format!("({})", type_list(&ty.elems)),
        Type::ImplTrait(ty) => format!("impl {}", join(&ty.bounds, " + ", bound_text)),
        _ => tokens(ty),
    }
}

pub fn type_list<'a>(types: impl IntoIterator<Item = &'a Type>) -> String {
    join(types, ", ", type_text)
}

pub fn path_text(path: &Path) -> String {
    let segments = path.segments.iter();
    join(
        segments.skip_while(|segment| segment.ident == "crate"),
        "::",
        segment_text,
    )
}

fn segment_text(segment: &PathSegment) -> String {
    match &segment.arguments {
        PathArguments::AngleBracketed(generics) => {
            format!(
                "{}<{}>",
                segment.ident,
                join(&generics.args, ", ", argument_text)
            )
        }
        _ => tokens(segment),
    }
}

fn argument_text(argument: &GenericArgument) -> String {
    match argument {
        GenericArgument::Type(ty) => type_text(ty),
        GenericArgument::AssocType(item) => format!("{} = {}", item.ident, type_text(&item.ty)),
        _ => tokens(argument),
    }
}

fn bound_text(bound: &TypeParamBound) -> String {
    match bound {
        TypeParamBound::Trait(bound) => path_text(&bound.path),
        _ => tokens(bound),
    }
}

fn join<T>(items: impl IntoIterator<Item = T>, separator: &str, text: fn(T) -> String) -> String {
    let texts: Vec<_> = items.into_iter().map(text).collect();
    texts.join(separator)
}

fn tokens(syntax: &impl ToTokens) -> String {
    syntax.to_token_stream().to_string()
}
