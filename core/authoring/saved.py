"""The saved checklists, as a viewer may read and change them."""

from core.rights import for_members
from core.store import checklists

list_checklists = for_members(checklists.list_checklists)
find_checklist = for_members(checklists.find_checklist)
load_version = for_members(checklists.load_version)
list_versions = for_members(checklists.list_versions)
mark_reviewed = for_members(checklists.mark_reviewed)
set_archived = for_members(checklists.set_archived)
delete_checklist = for_members(checklists.delete_checklist)
