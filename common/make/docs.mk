# The book and the API reference, as one Doxygen site. docs/contributing.md describes it.

BOOK := $(BUILD)/book/book

.PHONY: docs check-book quotes-book
$(BOOK): $(call members,book,common/book) $(WORKBOOK_LIBRARY)
	$(call link)

docs: $(BOOK) all ## write the book to build/docs/html/index.html
	$(call say,BOOK,$(BUILD)/docs)
	$(Q)rm -rf $(BUILD)/docs
	$(Q)$(BOOK) pages $(BUILD)/docs
	$(Q)sh common/make/doxygen.sh $(BUILD) $(RELEASE)
	$(Q)$(BOOK) links $(BUILD)/docs/html
	@echo "Open $(BUILD)/docs/html/index.html"

sim-suites: check-book
check-cli cli: | $(BOOK)
check-book: $(BOOK) all
	$(call run_counted,book,$(BOOK) check)

quotes: quotes-book
quotes-book: $(BOOK) all
	$(Q)$(BOOK) refresh
