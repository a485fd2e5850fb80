//! Emits the methods and tables that a paginated operation adds to its builder.

use proc_macro2::{Literal, TokenStream};
use quote::quote;

use super::checks::Checks;
use super::inputs::emit_parameter;
use super::return_type::ReturnType;
use crate::emit::source::ident;
use crate::ir::{
    Counter, FieldPath, Operation, PageSize, Paging, PagingStyle, Presence, Shape, SizeCap, Target,
    Type,
};

/// Emits the listing methods of `builder`, and replaces the decoder of `return_type` with the page decoder.
pub fn emit_listing(
    checks: &Checks<'_>,
    operation: &Operation,
    builder: &TokenStream,
    return_type: &mut ReturnType,
) -> TokenStream {
    let Some(paging) = &operation.paging else {
        return TokenStream::new();
    };
    let emitter = PagingEmitter {
        checks,
        operation,
        paging,
    };
    let page = &return_type.ty;
    let item = checks.api.rust_type(&paging.item);
    let decoder = std::mem::replace(&mut return_type.decoder, quote!(decode_page));
    let keys = emitter.list_top_level_keys();
    let get_items = emitter.emit_items_getter();
    let get_token = emitter.emit_token_getter();
    let get_has_more = emitter.emit_field_getter(paging.more.as_ref());
    let get_total = emitter.emit_field_getter(paging.total.as_ref());
    let strategy = emitter.emit_strategy();
    let size = emitter.emit_page_size();
    let mut methods = quote!(listing_methods!(#builder, #page, #item, PAGING););
    let mut tables = quote! {
        fn decode_page(response: RawResponse<'_>) -> Result<#page, error::Error> {
            PAGING.decode_page(response)
        }

        static PAGING: Paging<#page, #item> = Paging {
            decode: #decoder,
            keys: &[#(#keys),*],
            get_items: #get_items,
            get_token: #get_token,
            get_has_more: #get_has_more,
            get_total: #get_total,
            strategy: #strategy,
            size: #size,
        };
    };

    if let Some(windows) = &paging.windows {
        let from = emit_parameter(checks, &operation.inputs[windows.from]);
        let to = emit_parameter(checks, &operation.inputs[windows.to]);
        let fields = windows.field.fields.iter();
        let fields = fields.map(|field| ident(&field.of(&checks.api.models).name));
        methods.extend(quote!(unordered_methods!(#builder, #item, PAGING, TIME_FILTER);));
        tables.extend(quote! {
            static TIME_FILTER: TimeFilter<#item> = TimeFilter { from: #from, to: #to, get_time: |item| item #(.#fields)* };
        });
    }
    quote!(#methods #tables)
}

struct PagingEmitter<'a> {
    checks: &'a Checks<'a>,
    operation: &'a Operation,
    paging: &'a Paging,
}

/// An expression that accesses the variable `page`, or a value nested in it.
struct Access {
    expression: TokenStream,
    /// The number of `Option`s that wrap the value.
    option_depth: usize,
    /// Whether `expression` is already a reference, as `page` is.
    is_reference: bool,
}

impl Access {
    /// Emits the expression with a `?` for each `Option`. `borrow` is `as_ref` or `as_mut`.
    fn emit_unwrapped(&self, borrow: &TokenStream) -> TokenStream {
        let expression = &self.expression;
        let unwraps = vec![borrow; self.option_depth];
        quote!(#expression #(.#unwraps()?)*)
    }

    /// Emits a closure that returns the value at `path`, whose typed fields this expression accesses.
    fn emit_getter(&self, path: &FieldPath) -> TokenStream {
        let expression = &self.expression;
        let borrow = (!self.is_reference).then(|| quote!(&));
        let keys = &path.rest;
        quote!(|page| pagination::find_value(#borrow #expression, &[#(#keys),*]))
    }
}

impl PagingEmitter<'_> {
    fn access_page_field(&self, path: &FieldPath, borrow: &TokenStream) -> Access {
        let payloads = self.operation.payloads();
        let is_optional = |payload: &&Option<&Type>| payload.is_none_or(|ty| ty.nullable);
        let page = Access {
            expression: quote!(page),
            option_depth: payloads.iter().filter(is_optional).count()
                + usize::from(self.operation.is_conditional),
            is_reference: true,
        };
        self.access_field(page, path, borrow)
    }

    fn access_field(&self, mut access: Access, path: &FieldPath, borrow: &TokenStream) -> Access {
        for field in &path.fields {
            let field = field.of(&self.checks.api.models);
            let parent = access.emit_unwrapped(borrow);
            let name = ident(&field.name);
            access = Access {
                expression: quote!(#parent.#name),
                option_depth: match field.presence {
                    Presence::Patch => 2,
                    Presence::Optional => 1,
                    Presence::Required => field.ty.nullable.into(),
                    Presence::OrEmpty | Presence::Fixed(_) => 0,
                },
                is_reference: false,
            };
        }
        access
    }

    fn emit_items_getter(&self) -> TokenStream {
        let borrow = quote!(as_mut);
        let mut access = self.access_page_field(&self.paging.items, &borrow);
        let expression = &access.expression;
        match access.option_depth {
            0 if access.is_reference => quote!(|page| Some(page)),
            0 => quote!(|page| Some(&mut #expression)),
            _ => {
                access.option_depth -= 1;
                let expression = access.emit_unwrapped(&borrow);
                quote!(|page| #expression.as_mut())
            }
        }
    }

    /// Emits a closure that returns the value at `path` in a page, or `None` if there is no `path`.
    fn emit_field_getter(&self, path: Option<&FieldPath>) -> TokenStream {
        let Some(path) = path else {
            return quote!(|_| None);
        };
        self.access_page_field(path, &quote!(as_ref))
            .emit_getter(path)
    }

    fn emit_token_getter(&self) -> TokenStream {
        let borrow = quote!(as_ref);
        let access = self.access_page_field(&self.paging.items, &borrow);
        let items = access.emit_unwrapped(&borrow);
        match &self.paging.style {
            PagingStyle::Cursor { next, .. } | PagingStyle::NextUrl(next) => {
                self.emit_field_getter(Some(next))
            }
            PagingStyle::LinkHeader => self.emit_field_getter(None),
            PagingStyle::Last { last, .. } => {
                let item = Access {
                    expression: quote!(#items.last()?),
                    option_depth: self.paging.item.nullable.into(),
                    is_reference: true,
                };
                self.access_field(item, last, &borrow).emit_getter(last)
            }
            PagingStyle::Offset(_) | PagingStyle::Page(_) => {
                quote!(|page| pagination::compute_fingerprint(#items.as_slice()))
            }
        }
    }

    /// Returns the top-level keys of a page, of which even an empty page should have at least one.
    fn list_top_level_keys(&self) -> Vec<&str> {
        let (paging, models) = (self.paging, &self.checks.api.models);
        if paging.items.fields.is_empty() {
            return Vec::new();
        }
        let mut paths = vec![&paging.items];
        let mut echoed_counter = None;
        match &paging.style {
            PagingStyle::Cursor { next, .. } | PagingStyle::NextUrl(next) => paths.push(next),
            PagingStyle::Offset(counter) | PagingStyle::Page(counter) => {
                let nested_key = counter.target.path.keys(models).pop();
                echoed_counter =
                    nested_key.or(Some(&self.operation.inputs[counter.target.input].wire));
            }
            PagingStyle::Last { .. } | PagingStyle::LinkHeader => {}
        }
        paths.extend(paging.more.iter().chain(&paging.total));
        let mut keys = Vec::new();
        for key in paths
            .iter()
            .map(|path| path.keys(models)[0])
            .chain(echoed_counter)
        {
            if !keys.contains(&key) {
                keys.push(key);
            }
        }
        keys
    }

    fn emit_strategy(&self) -> TokenStream {
        let (variant, argument) = match &self.paging.style {
            PagingStyle::Cursor { cursor, .. } => (quote!(Cursor), self.emit_target(cursor)),
            PagingStyle::Last { cursor, .. } => (quote!(LastItem), self.emit_target(cursor)),
            PagingStyle::Offset(counter) => (quote!(Offset), self.emit_counter(counter)),
            PagingStyle::Page(counter) => (quote!(PageNumber), self.emit_counter(counter)),
            PagingStyle::NextUrl(_) => return quote!(PagingStrategy::NextUrl),
            PagingStyle::LinkHeader => return quote!(PagingStrategy::LinkHeader),
        };
        quote!(PagingStrategy::#variant(#argument))
    }

    fn emit_counter(&self, counter: &Counter) -> TokenStream {
        let target = self.emit_target(&counter.target);
        let first = Literal::u64_unsuffixed(counter.first);
        quote!(Counter { target: #target, first: #first })
    }

    fn emit_target(&self, target: &Target) -> TokenStream {
        let parameter = emit_parameter(self.checks, &self.operation.inputs[target.input]);
        let keys = target.path.keys(&self.checks.api.models);
        let json_type = match target.ty.shape {
            Shape::Text => quote!(String),
            Shape::Integer(_) => quote!(Integer),
            _ => quote!(Any),
        };
        quote!(Target { parameter: #parameter, keys: &[#(#keys),*], json_type: TargetType::#json_type })
    }

    fn emit_page_size(&self) -> TokenStream {
        let Some(PageSize {
            target,
            max: Some(max),
        }) = &self.paging.size
        else {
            return quote!(None);
        };
        let mut caps = Vec::new();
        for SizeCap { input, value, max } in &self.paging.size_caps {
            let parameter = emit_parameter(self.checks, &self.operation.inputs[*input]);
            let max = Literal::u64_unsuffixed(*max);
            caps.push(quote!(SizeCap { parameter: #parameter, value: #value, max: #max }));
        }
        let target = self.emit_target(target);
        let max = Literal::u64_unsuffixed(*max);
        quote!(Some(PageSize { target: #target, max: #max, caps: &[#(#caps),*] }))
    }
}
