"""What a viewer may do with a source once chats are in it."""

from core.rights import for_administrators, for_members
from core.store import erased, fields, sources, uploads

find_source = for_members(sources.find_source)
update_source = for_members(sources.update_source)
delete_source = for_administrators(sources.delete_source)

undo_upload = for_members(uploads.undo_upload)
kept_out_sentence = erased.kept_out_sentence

exclusion_rules = for_members(sources.exclusion_rules)
save_exclusion_rules = for_members(sources.save_exclusion_rules)
set_excluded = for_members(sources.set_excluded)

merge_spellings = for_members(fields.merge_spellings)
split_spellings = for_members(fields.split_spellings)
