//! Reads the public items out of generated code.

use quote::ToTokens;
use syn::punctuated::Punctuated;
use syn::{FnArg, ImplItem, Item, ReturnType, Token, Type, Visibility};

use super::text::{path_text, type_list, type_text};
use super::{Entries, Entry, Parameter, Shape};
use crate::emit::source::macro_arguments;

/// The runtime's own traits, which dependents cannot name.
const PRIVATE_TRAITS: [&str; 2] = ["Object", "Tagged"];

impl Entries {
    pub(super) fn add_item(&mut self, module: &str, item: &Item) {
        let path = |name: &syn::Ident| match module {
            "" => name.to_string(),
            _ => format!("{module}::{name}"),
        };
        match item {
            Item::Struct(item) => self.add_struct(&path(&item.ident), item),
            Item::Enum(item) => self.add_enum(&path(&item.ident), item),
            Item::Type(item) => self.add_type(&path(&item.ident), type_text(&item.ty), &item.attrs),
            Item::Impl(item) => match &*item.self_ty {
                // This is how a template gives several types the same methods.
                Type::Tuple(owners) => {
                    for owner in &owners.elems {
                        self.add_impl(owner, item);
                    }
                }
                owner => self.add_impl(owner, item),
            },
            Item::Macro(item) => self.add_macro(item),
            _ => {}
        }
    }

    fn add_type(&mut self, path: &str, kind: String, attributes: &[syn::Attribute]) {
        let entry = Entry {
            parent: None,
            shape: Shape::Plain(kind),
        };
        self.0.insert(path.to_owned(), entry);
        for attribute in attributes {
            if attribute.path().is_ident("derive")
                && let Ok(traits) =
                    attribute.parse_args_with(Punctuated::<syn::Path, Token![,]>::parse_terminated)
            {
                for name in &traits {
                    self.add_trait(path, name);
                }
            }
        }
    }

    fn add_member(&mut self, parent: &str, suffix: &str, shape: Shape) {
        let entry = Entry {
            parent: Some(parent.to_owned()),
            shape,
        };
        self.0.insert(format!("{parent}{suffix}"), entry);
    }

    fn add_trait(&mut self, owner: &str, name: &syn::Path) {
        let suffix = format!(": {}", path_text(name));
        self.add_member(owner, &suffix, Shape::Plain(String::new()));
    }

    fn add_struct(&mut self, path: &str, item: &syn::ItemStruct) {
        self.add_type(path, "a struct".to_owned(), &item.attrs);
        for (field, member) in item.fields.iter().zip(item.fields.members()) {
            if matches!(field.vis, Visibility::Public(_)) {
                let suffix = format!(".{}", member.to_token_stream());
                self.add_member(path, &suffix, Shape::Plain(type_text(&field.ty)));
            }
        }
    }

    fn add_enum(&mut self, path: &str, item: &syn::ItemEnum) {
        self.add_type(path, "an enum".to_owned(), &item.attrs);
        for variant in &item.variants {
            let fields = type_list(variant.fields.iter().map(|field| &field.ty));
            let suffix = format!("::{}", variant.ident);
            self.add_member(path, &suffix, Shape::Plain(format!("({fields})")));
        }
    }

    fn add_impl(&mut self, owner: &Type, item: &syn::ItemImpl) {
        let owner = type_text(owner);
        if let Some((name, _)) = &item.trait_ {
            // A conversion into a foreign type comes and goes with our own type, and needs no line.
            let is_our_type = owner.starts_with("types::") || owner.starts_with("operations::");
            if is_our_type && !PRIVATE_TRAITS.iter().any(|private| name.is_ident(private)) {
                self.add_trait(&owner, name);
            }
            return;
        }
        for member in &item.items {
            if let ImplItem::Fn(function) = member
                && matches!(function.vis, Visibility::Public(_))
            {
                let suffix = format!("::{}()", function.sig.ident);
                self.add_member(&owner, &suffix, function_shape(&function.sig));
            }
        }
    }

    /// The runtime's macros give a builder its shared methods. These are the ones that depend on the spec.
    fn add_macro(&mut self, item: &syn::ItemMacro) {
        let arguments: Vec<_> = macro_arguments(item).iter().map(type_text).collect();
        let mut add = |builder: &str, method: &str, output: String| {
            self.add_member(builder, &format!("::{method}()"), Shape::Plain(output));
        };
        match (path_text(&item.mac.path).as_str(), arguments.as_slice()) {
            ("call_methods", [builder, output, _decoder, send_raw]) => {
                add(builder, "send", format!("Pending<Response<{output}>>"));
                add(builder, send_raw, "Pending<Response<Vec<u8>>>".into());
            }
            ("download_method", [builder, name, ..]) => {
                add(builder, name, "Pending<Download>".into())
            }
            ("events_method", [builder, name, data, ..]) => {
                add(builder, name, format!("Events<{data}>"))
            }
            ("listing_methods", [builder, page, item, ..]) => {
                add(builder, "pages", format!("Listing<{page}>"));
                add(builder, "items", format!("Listing<{item}>"));
            }
            ("unordered_methods", [builder, item, ..]) => {
                add(builder, "items_unordered", format!("Listing<{item}>"));
            }
            _ => {}
        }
    }
}

fn function_shape(signature: &syn::Signature) -> Shape {
    let mut parameters = Vec::new();
    for input in &signature.inputs {
        if let FnArg::Typed(input) = input {
            parameters.push(Parameter {
                name: input.pat.to_token_stream().to_string(),
                ty: type_text(&input.ty),
            });
        }
    }
    let output = match &signature.output {
        ReturnType::Default => "()".to_owned(),
        ReturnType::Type(_, ty) => type_text(ty),
    };
    Shape::Function { parameters, output }
}
