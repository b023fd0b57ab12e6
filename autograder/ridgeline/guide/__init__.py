"""The course guide, made from the sets: a syllabus, a glossary, slides and teaching notes."""
