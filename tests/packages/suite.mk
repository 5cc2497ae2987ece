# These build the workbook again from its packages, which is too slow for `make check`.

.PHONY: check-packages package-suites
check-packages: ## test set-up, install, dist, handout and gradescope from the outside
	$(call sum_suites,package-suites)
package-suites: $(BUILD)/tests/packages all
	$(call run_criterion,$<)
$(BUILD)/tests/packages: $(call members,packages,tests/packages) \
        $(call objects,$(wildcard tests/cli/support.c tests/cli/grade_support.c)) $(WORKBOOK_LIBRARY)
	$(call link,-lcriterion)
