//! Reads the literal fields of the tables in a Lua file, without running a stranger's code.

use std::collections::BTreeMap;

/// The `key = "text"` and `key = 12` fields of one table, and its lists of texts, joined by commas. Keys are in lower
/// case.
pub type Table = BTreeMap<String, String>;

#[derive(PartialEq)]
enum Token<'a> {
    Word(&'a str),
    Text(&'a str),
    Sign(char),
}

/// Every table, in the order in which they open.
pub fn tables(source: &str) -> Vec<Table> {
    let tokens = tokens(source);
    let (mut tables, mut open) = (Vec::<Table>::new(), Vec::<usize>::new());
    for (index, token) in tokens.iter().enumerate() {
        match (token, &tokens[..index], tokens.get(index + 1)) {
            (Token::Sign('{'), before, _) => {
                if let ([.., Token::Word(key), Token::Sign('=')], Some(&table)) = (before, open.last())
                    && let Some(list) = texts(&tokens[index + 1..])
                {
                    tables[table].insert(key.to_lowercase(), list);
                }
                open.push(tables.len());
                tables.push(Table::new());
            }
            (Token::Sign('}'), ..) => drop(open.pop()),
            (
                Token::Sign('='),
                [.., Token::Word(key)] | [.., Token::Text(key), Token::Sign(']')],
                Some(Token::Text(value) | Token::Word(value)),
            ) => {
                if let Some(&table) = open.last() {
                    tables[table].insert(key.to_lowercase(), (*value).to_owned());
                }
            }
            _ => {}
        }
    }
    tables
}

/// The rest of a table that holds only texts.
fn texts(tokens: &[Token]) -> Option<String> {
    let mut texts = Vec::new();
    for token in tokens {
        match token {
            Token::Text(text) => texts.push(*text),
            Token::Sign(',') => {}
            Token::Sign('}') if !texts.is_empty() => return Some(texts.join(",")),
            _ => break,
        }
    }
    None
}

fn tokens(mut rest: &str) -> Vec<Token<'_>> {
    let mut tokens = Vec::new();
    let in_word = |c: char| c.is_alphanumeric() || "_.".contains(c);
    while let Some(first) = rest.chars().next() {
        let after = &rest[first.len_utf8()..];
        let (token, next) = if let Some(comment) = rest.strip_prefix("--") {
            let line = || comment.split_once('\n').unwrap_or_default();
            (None, long_text(comment).unwrap_or_else(line).1)
        } else if let Some((text, next)) = long_text(rest) {
            (Some(Token::Text(text)), next)
        } else if first == '"' || first == '\'' {
            let mut escaped = false;
            let closes = |c| {
                !std::mem::replace(&mut escaped, false) && {
                    escaped = c == '\\';
                    c == first
                }
            };
            let (text, next) = after.split_once(closes).unwrap_or_default();
            (Some(Token::Text(text)), next)
        } else if in_word(first) {
            let (word, next) = rest.split_at(rest.find(|c| !in_word(c)).unwrap_or(rest.len()));
            (Some(Token::Word(word)), next)
        } else {
            ((!first.is_whitespace()).then_some(Token::Sign(first)), after)
        };
        tokens.extend(token);
        rest = next;
    }
    tokens
}

/// The inside of a leading `[[...]]` or `[=[...]=]`, and what follows it.
fn long_text(source: &str) -> Option<(&str, &str)> {
    let level = source.strip_prefix('[')?;
    let inside = level.trim_start_matches('=');
    let closing = format!("]{}]", &level[..level.len() - inside.len()]);
    Some(inside.strip_prefix('[')?.split_once(&closing).unwrap_or_default())
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;

    #[test]
    fn reads_fields_past_comments_and_nesting() {
        let source = "\u{feff}-- name = 'no'\r\n--[[ { name = 'no' } ]] local info = {\r\n\
                      Name = [[Zero-K]], smf = { name = \"in\\\"ner}\" }, ['version'] = 'v1.2', modtype = 1, Of = {'a', \"b\",} } return info";
        let tables = tables(source);
        let fields = |index: usize| tables[index].iter().map(|(k, v)| format!("{k}={v}")).collect::<Vec<_>>();
        assert_eq!(fields(0), ["modtype=1", "name=Zero-K", "of=a,b", "version=v1.2"]);
        assert_eq!(fields(1), ["name=in\\\"ner}"]);
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: prop::test_runner::RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn a_table_is_read_whatever_follows_it(name in "[a-zé {}=-]{0,12}", tail in "[\\[\\]{}='\"\\\\é\na-]{0,30}") {
            prop_assert_eq!(&tables(&format!("{{ name = '{name}' }}{tail}"))[0]["name"], &name);
        }
    }
}
